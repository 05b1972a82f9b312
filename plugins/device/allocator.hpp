#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "plugins/device/backend.hpp"

namespace opdock::device {

/// One device's memory. A freed block is reused only on its own stream, where new work comes after
/// the old, so neither allocating nor freeing waits for the device.
class Allocator {
 public:
  Allocator(Backend& backend, int device) : backend_(backend), device_(device) {}
  ~Allocator();
  Allocator(const Allocator&) = delete;
  Allocator& operator=(const Allocator&) = delete;

  void* allocate(void* stream, size_t bytes);
  void deallocate(void* stream, void* handle, size_t bytes);

 private:
  void release_free_blocks();

  Backend& backend_;
  int device_;
  std::mutex mutex_;
  std::map<std::pair<void*, size_t>, std::vector<void*>> free_blocks_;  // By stream and size.
  size_t free_bytes_ = 0;
};

}  // namespace opdock::device
