#include "plugins/device/allocator.hpp"

#include <bit>

namespace opdock::device {
namespace {

/// With eight sizes for each doubling, similar requests share blocks and at most an eighth is
/// spare.
size_t block_size(size_t bytes) {
  const size_t step = std::max<size_t>(std::bit_floor(bytes) / 8, 512);
  return (bytes + step - 1) / step * step;
}

}  // namespace

Allocator::~Allocator() {
  api().error_release(guarded([this] { release_free_blocks(); }));
}

void* Allocator::allocate(void* stream, size_t bytes) {
  const size_t size = block_size(bytes);
  const std::scoped_lock lock(mutex_);
  if (std::vector<void*>& blocks = free_blocks_[{stream, size}]; !blocks.empty()) {
    void* const handle = blocks.back();
    blocks.pop_back();
    free_bytes_ -= size;
    return handle;
  }
  // Other libraries share the device, so the pool grows only while most of it is in use.
  constexpr size_t kNegligible = size_t{64} << 20;
  if (free_bytes_ > kNegligible && free_bytes_ > backend_.memory_bytes(device_) / 8) {
    release_free_blocks();
  }
  void* handle = backend_.allocate(device_, size);
  if (handle == nullptr) {
    release_free_blocks();
    handle = backend_.allocate(device_, size);
  }
  if (handle == nullptr) {
    fail(OD_OUT_OF_MEMORY, "cannot allocate ", bytes, " bytes on device ", device_);
  }
  return handle;
}

void Allocator::deallocate(void* stream, void* handle, size_t bytes) {
  const size_t size = block_size(bytes);
  const std::scoped_lock lock(mutex_);
  free_blocks_[{stream, size}].push_back(handle);
  free_bytes_ += size;
}

void Allocator::release_free_blocks() {
  std::vector<void*> handles;
  for (const auto& [key, blocks] : free_blocks_) {
    handles.insert(handles.end(), blocks.begin(), blocks.end());
  }
  free_blocks_.clear();
  free_bytes_ = 0;
  if (!handles.empty()) {
    backend_.release(device_, handles);
  }
}

}  // namespace opdock::device
