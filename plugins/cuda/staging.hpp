#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "plugins/cuda/context.hpp"

namespace opdock::cuda {

/// Copies between the host's pageable memory and one device, a piece at a time through pinned
/// buffers, so that the bus is busy with one piece while the processor moves the next. The device
/// must be the current one.
class Staging {
 public:
  explicit Staging(int device);
  ~Staging();

  /// It returns once `source` has been read, and waits for the stream only if no buffer is free.
  void to_device(void* target, const void* source, size_t bytes, cudaStream_t stream);
  void to_host(void* target, const void* source, size_t bytes, cudaStream_t stream);

 private:
  class Piece;
  class Ring;
  class Loan;

  int device_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Ring>> idle_;  // Each copy that is under way has a ring of its own.
};

}  // namespace opdock::cuda
