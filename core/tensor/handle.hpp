// The object behind each `od_tensor*` that the core hands out.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "core/runtime/device.hpp"
#include "opdock/tensor.hpp"
#include "registry/inference.hpp"

namespace opdock::core {

/// Beside the public flags: the tensor is in the CPU's memory.
inline constexpr uint32_t kOnHost = 1U << 16;

/// The bytes that a tensor's elements lie within, counted from its first element.
struct Extent {
  int64_t first = 0;  // Below zero if a stride is.
  int64_t last = 0;   // One past the end.

  static Extent of(TensorView tensor);
  size_t bytes() const { return last - first; }
};

/// What the core knows of every tensor that it makes.
struct Description : od_tensor {
  /// The dtype and the sizes packed into one word, by which a call finds its plan. It is 0 unless
  /// the tensor is contiguous, on the CPU and not symbolic, and its sizes fit.
  uint64_t fingerprint = 0;
};

/// A tensor's description with room for its sizes and strides, for tensors that have no handle.
class Descriptor : public Description {
 public:
  Descriptor(const Device& device, DType dtype, const Dims& sizes, const Dims& strides);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

 private:
  Dims sizes_;
  Dims strides_;
};

/// What a value of a recorded graph knows of itself.
struct Symbol {
  std::shared_ptr<const od_context> root;  // The graph's root scope, which may outlive the graph.
  const Schema* op;
  std::string name;
};

class Handle : public Description {
 public:
  static Handle& of(od_tensor* tensor) { return *static_cast<Handle*>(tensor); }
  static const Handle& of(const od_tensor* tensor) { return *static_cast<const Handle*>(tensor); }

  // Each of these gives a new handle that is described as `like` is.

  /// In `bytes` of new memory on its device, with the first element `first` bytes in.
  static od_tensor* allocate(const Description& like, size_t bytes, int64_t first, void* stream);
  /// In the memory of `source`, with the first element `shift` bytes after that of `source`.
  static od_tensor* view(const Description& like, od_tensor* source, int64_t shift);
  /// In the caller's memory.
  static od_tensor* wrap(const Description& like, od_memory memory, void (*release)(void*),
                         void* user, void* stream);
  /// In no memory.
  static od_tensor* symbolic(const Description& like, std::unique_ptr<Symbol> symbol);

  static void retain(od_tensor* tensor) {
    of(tensor).references_.fetch_add(1, std::memory_order_relaxed);
  }
  static void release(od_tensor* tensor);

  /// The handle whose memory this one uses: itself, unless it is a view.
  const Handle& owner() const { return base_ != nullptr ? *base_ : *this; }
  /// The stream whose work the memory is ordered with.
  void* stream() const { return owner().stream_; }
  const Symbol* symbol() const { return symbol_; }

  /// The bytes that this thread has asked `allocate` for.
  static uint64_t allocated_bytes();

 private:
  struct Pool;

  explicit Handle(const Description& like);
  static Handle* make(const Description& like);
  static od_tensor* allocate_block_for(const Description& like, size_t bytes, int64_t first,
                                       void* stream);

  std::atomic<int64_t> references_ = 1;
  Handle* base_ = nullptr;
  Symbol* symbol_ = nullptr;
  void* block_ = nullptr;  // From the device's allocator; or what `foreign_release_` takes.
  size_t block_bytes_ = 0;
  void* stream_ = nullptr;
  void (*foreign_release_)(void*) = nullptr;
  Device* allocator_ = nullptr;  // Null for the block cache, which outlives every runtime.
  // The sizes and strides, and after them the elements of a small CPU tensor.
  alignas(64) std::array<int64_t, 48> tail_;
};

inline Device& device_of(TensorView tensor) { return Device::of(*tensor.get()->context); }
inline bool is_on_host(TensorView tensor) { return (tensor.get()->flags & kOnHost) != 0; }

/// Makes the first element of `tensor` lie `shift` bytes after that of `source`.
[[gnu::always_inline]] inline void point_at(od_tensor& tensor, const od_tensor& source,
                                            int64_t shift) {
  if (is_on_host(&source)) [[likely]] {
    tensor.data = static_cast<std::byte*>(source.data) + shift;
  } else {
    tensor.data = source.data;
    tensor.offset = source.offset + shift;
  }
}

/// Contiguous, in new memory on the context's device.
Tensor new_tensor(const od_context& context, DType dtype, const Dims& sizes);
/// A symbolic tensor of what may be a partly known type.
Tensor new_placeholder(const Device& device, const TensorType& type,
                       std::unique_ptr<Symbol> symbol = nullptr);
/// The same elements with more flags.
Tensor with_flags(od_tensor* tensor, uint32_t flags);

TensorType type_of(TensorView tensor);
/// The bytes of `count` packed elements. It throws if that overflows.
int64_t byte_count(DType dtype, int64_t count);
/// The bytes that a view moves its first element by. It throws if that falls within a byte.
int64_t byte_shift(DType dtype, const Layout& layout);

}  // namespace opdock::core
