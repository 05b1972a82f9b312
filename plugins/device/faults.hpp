#pragma once

#include <map>
#include <mutex>

#include "plugins/device/backend.hpp"

namespace opdock::device {

/// The first error that a kernel met on each stream. It waits on the device, in a `Fault` of
/// source/common.cl, until the host next waits for that stream.
class Faults {
 public:
  explicit Faults(Backend& backend) : backend_(backend) {}
  ~Faults();
  Faults(const Faults&) = delete;
  Faults& operator=(const Faults&) = delete;

  /// The memory that kernels on this stream report to.
  void* handle(Queue queue);
  /// For after each launch that was given the handle.
  void watch(Queue queue);
  /// Throws what was reported, and forgets it.
  void raise(Queue queue);

 private:
  struct Record {
    void* handle = nullptr;
    bool is_watched = false;
  };

  void clear(Queue queue, void* handle);

  Backend& backend_;
  std::mutex mutex_;
  std::map<Queue, Record> records_;
};

}  // namespace opdock::device
