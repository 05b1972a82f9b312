#pragma once

#include <mpi.h>

#include <mutex>
#include <vector>

#include "plugins/collective/exchange.hpp"

namespace opdock::mpi {

/// All the ranks, on a communicator of their own, so that the program may use MPI as well.
class World {
 public:
  /// The first call waits for the other ranks. It starts MPI, unless the program has.
  static World& get();

  collective::Place place() const { return place_; }

  /// Throws on every rank, unless all give one claim.
  void agree(std::string_view claim);
  void exchange(const collective::Transfer& transfer, const std::function<void()>& meanwhile);

 private:
  World();

  std::vector<std::string> gather_claims(std::string_view claim);
  void send_and_receive(const collective::Transfer& transfer);
  void leave();

  MPI_Comm communicator_ = MPI_COMM_NULL;
  collective::Place place_;
  bool allows_threads_ = false;
  std::mutex mutex_;
};

}  // namespace opdock::mpi
