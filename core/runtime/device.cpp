#include "core/runtime/device.hpp"

#include <dlpack/dlpack.h>

#include "core/runtime/runtime.hpp"
#include "core/tensor/block_cache.hpp"
#include "core/tensor/handle.hpp"
#include "opdock/status.hpp"

namespace opdock::core {
namespace {

od_context context_of(Runtime& runtime, Device& device) {
  return {.struct_size = sizeof(od_context),
          .api = &api(),
          .runtime = &runtime,
          .device = &device,
          .stream = nullptr,
          .scope = nullptr,
          .random = nullptr};
}

/// Not every allocator gives a block of no bytes.
size_t at_least_one(size_t bytes) { return std::max<size_t>(bytes, 1); }

}  // namespace

Device::Device(Runtime& runtime, const od_allocator& allocator)
    : runtime_(runtime),
      context_(context_of(runtime, *this)),
      platform_("cpu"),
      allocator_(allocator) {
  require((allocator.allocate == nullptr) == (allocator.deallocate == nullptr),
          "an allocator needs both allocate and deallocate");
}

Device::Device(Runtime& runtime, const od_platform& driver, void* instance, int index)
    : runtime_(runtime),
      context_(context_of(runtime, *this)),
      platform_(driver.name),
      index_(index),
      driver_(&driver),
      instance_(instance) {
  const char* variant = driver.variant != nullptr ? driver.variant(instance, index) : nullptr;
  variant_ = variant != nullptr ? variant : "";
}

Device::~Device() {
  for (void* stream : idle_streams_) {
    driver_->stream_release(instance_, index_, stream);
  }
}

std::string Device::name() const { return is_host() ? platform_ : text(platform_, ":", index_); }

int Device::dlpack_type() const { return is_host() ? int{kDLCPU} : driver_->dlpack_type; }

bool Device::holds(const od_tensor& tensor) const {
  return is_host() ? is_on_host(&tensor) : !is_on_host(&tensor) && tensor.context->device == this;
}

void* Device::allocate(size_t bytes, void* stream) const {
  void* block = nullptr;
  if (!is_host()) {
    check(driver_->allocate(instance_, index_, stream, at_least_one(bytes), &block));
    return block;
  }
  block = uses_block_cache() ? allocate_block(bytes)
                             : allocator_.allocate(allocator_.user, at_least_one(bytes));
  if (block == nullptr) {
    fail(OD_OUT_OF_MEMORY, "cannot allocate ", bytes, " bytes");
  }
  return block;
}

void Device::deallocate(void* block, size_t bytes, void* stream) const {
  if (!is_host()) {
    driver_->deallocate(instance_, index_, stream, block, at_least_one(bytes));
  } else if (uses_block_cache()) {
    free_block(block, bytes);
  } else {
    allocator_.deallocate(allocator_.user, block, at_least_one(bytes));
  }
}

void Device::copy(od_direction direction, od_memory target, od_memory source, size_t bytes,
                  void* stream) const {
  check(driver_->copy(instance_, index_, stream, direction, target, source, bytes));
}

void Device::synchronize(void* stream) const {
  if (!is_host() && driver_->synchronize != nullptr) {
    check(driver_->synchronize(instance_, index_, stream));
  }
}

void* Device::new_stream() {
  const std::scoped_lock lock(mutex_);
  void* stream = nullptr;
  if (!idle_streams_.empty()) {
    stream = idle_streams_.back();
    idle_streams_.pop_back();
  } else if (!is_host() && driver_->stream_new != nullptr) {
    check(driver_->stream_new(instance_, index_, &stream));
  }
  return stream;
}

void Device::release_stream(void* stream) {
  if (stream != nullptr && !is_host() && driver_->stream_release != nullptr) {
    const std::scoped_lock lock(mutex_);
    idle_streams_.push_back(stream);
  }
}

void Device::order_after(void* stream, void* other) const {
  if (stream == other) {
    return;
  }
  if (is_host() || driver_->event_record == nullptr || driver_->event_wait == nullptr) {
    synchronize(other);
    return;
  }
  void* event = nullptr;
  check(driver_->event_record(instance_, index_, other, &event));
  od_status status = driver_->event_wait(instance_, index_, stream, event);
  if (driver_->event_release != nullptr) {
    driver_->event_release(instance_, index_, event);
  }
  check(status);
}

}  // namespace opdock::core
