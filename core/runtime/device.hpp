#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "opdock/c/api.h"

struct od_device {};

namespace opdock::core {

class Runtime;

/// The CPU, or one device of a platform that a plugin provides.
class Device : public od_device {
 public:
  Device(Runtime& runtime, const od_allocator& allocator);
  Device(Runtime& runtime, const od_platform& driver, void* instance, int index);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  static Device& of(const od_context& context) { return *static_cast<Device*>(context.device); }

  Runtime& runtime() const { return runtime_; }
  const od_context& context() const { return context_; }
  const std::string& platform() const { return platform_; }
  const std::string& variant() const { return variant_; }
  int index() const { return index_; }
  /// As in "cpu" or "cuda:1".
  std::string name() const;
  int dlpack_type() const;

  bool is_host() const { return driver_ == nullptr; }
  bool uses_block_cache() const { return is_host() && allocator_.allocate == nullptr; }
  /// The CPU holds every runtime's CPU tensors.
  bool holds(const od_tensor& tensor) const;

  void* allocate(size_t bytes, void* stream) const;
  void deallocate(void* block, size_t bytes, void* stream) const;
  void copy(od_direction direction, od_memory target, od_memory source, size_t bytes,
            void* stream) const;

  void synchronize(void* stream) const;
  /// Null on a platform that has no streams: all its work is already in order.
  void* new_stream();
  /// Keeps it for `new_stream`, since tensors that were made on it may live on.
  void release_stream(void* stream);
  /// Work given to `stream` from now on waits for the work already on `other`.
  void order_after(void* stream, void* other) const;

 private:
  Runtime& runtime_;
  od_context context_;
  std::string platform_;
  std::string variant_;
  int index_ = 0;
  od_allocator allocator_{};
  const od_platform* driver_ = nullptr;
  void* instance_ = nullptr;
  std::mutex mutex_;
  std::vector<void*> idle_streams_;
};

}  // namespace opdock::core
