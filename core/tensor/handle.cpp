#include "core/tensor/handle.hpp"

#include <algorithm>

#include "core/tensor/block_cache.hpp"
#include "core/tensor/poison.hpp"

namespace opdock::core {
namespace {

/// The sizes share the low 55 bits. The top bit is set, as in no other word that starts an
/// argument.
uint64_t pack_type(DType dtype, const Dims& sizes) {
  constexpr int kSizeBits = 55;
  constexpr int kRankBits = 3;
  const int bits = kSizeBits / std::max(sizes.size(), 1);
  uint64_t packed = 0;
  for (const int64_t size : sizes) {
    if (size >> bits != 0 || sizes.size() >> kRankBits != 0) {
      return 0;
    }
    packed = (packed << bits) | size;
  }
  return (uint64_t{1} << 63) |
         ((static_cast<uint64_t>(dtype) << kRankBits | sizes.size()) << kSizeBits) | packed;
}

}  // namespace

/// Each thread keeps a few freed handles, so that making a small tensor is a few stores.
struct Handle::Pool {
  static constexpr int kCapacity = kSanitizing ? 0 : 64;

  /// Empties the pool when its thread ends. The pool itself has no destructor, which would cost a
  /// check at each use.
  struct Reaper {
    Reaper() = default;
    Reaper(const Reaper&) = delete;
    Reaper& operator=(const Reaper&) = delete;
    ~Reaper() {
      Pool& pool = local();
      while (pool.first != nullptr) {
        discard(std::exchange(pool.first, pool.first->base_));
      }
      pool.room = 0;
    }
  };

  static Pool& local() {
    constinit thread_local Pool pool;
    // Finding it is a call into the loader, which the compiler would otherwise repeat at each use.
    Pool* address = &pool;
    asm("" : "+r"(address));
    return *address;
  }

  static void discard(Handle* handle) {
    ::operator delete(handle, std::align_val_t{alignof(Handle)});
  }

  void* take() {
    if (first == nullptr) [[unlikely]] {
      return fresh();
    }
    ++room;
    return std::exchange(first, first->base_);
  }

  void give(Handle* handle) {
    if (room == 0) [[unlikely]] {
      discard(handle);
      return;
    }
    --room;
    handle->base_ = std::exchange(first, handle);
  }

  [[gnu::noinline]] void* fresh() {
    if (!std::exchange(started, true)) {
      thread_local const Reaper kReaper;
      room = kCapacity;
    }
    return ::operator new(sizeof(Handle), std::align_val_t{alignof(Handle)});
  }

  Handle* first = nullptr;
  int room = 0;
  bool started = false;
  uint64_t allocated_bytes = 0;
};

Extent Extent::of(TensorView tensor) {
  if (tensor.count() == 0) {
    return {};
  }
  int64_t lowest = 0;
  int64_t highest = 0;
  for (int axis = 0; axis < tensor.rank(); ++axis) {
    int64_t reach = 0;
    int64_t& end = tensor.stride(axis) < 0 ? lowest : highest;
    if (__builtin_mul_overflow(tensor.stride(axis), tensor.size(axis) - 1, &reach) ||
        __builtin_add_overflow(end, reach, &end) || highest == INT64_MAX || lowest == INT64_MIN) {
      fail(OD_INVALID_ARGUMENT, "strides ", tensor.strides(), " reach too far for shape ",
           tensor.sizes());
    }
  }
  return {-byte_count(tensor.dtype(), -lowest), byte_count(tensor.dtype(), highest + 1)};
}

Descriptor::Descriptor(const Device& device, DType dtype, const Dims& sizes, const Dims& strides)
    : Description{}, sizes_(sizes), strides_(strides) {
  struct_size = sizeof(od_tensor);
  this->dtype = dtype;
  this->sizes = sizes_.data();
  this->strides = strides_.data();
  rank = sizes.size();
  count = product(sizes);
  context = &device.context();
  flags = (device.is_host() ? kOnHost : 0) |
          (same_layout(sizes, strides, contiguous_strides(sizes)) ? OD_TENSOR_CONTIGUOUS : 0);
  fingerprint = flags == (kOnHost | OD_TENSOR_CONTIGUOUS) ? pack_type(dtype, sizes) : 0;
}

[[gnu::always_inline]] inline Handle::Handle(const Description& like) : Description(like) {
  const int axes = std::max(rank, 0);
  for (int axis = 0; axis < axes; ++axis) {
    tail_[axis] = like.sizes[axis];
    tail_[axes + axis] = like.strides[axis];
  }
  sizes = tail_.data();
  strides = tail_.data() + axes;
  flags = (flags & (OD_TENSOR_CONTIGUOUS | kOnHost)) | OD_TENSOR_HANDLE;
}

Handle* Handle::make(const Description& like) { return new (Pool::local().take()) Handle(like); }

od_tensor* Handle::allocate(const Description& like, size_t bytes, int64_t first, void* stream) {
  Pool& pool = Pool::local();
  const Device& device = Device::of(*like.context);
  pool.allocated_bytes += bytes;
  const size_t taken = ((size_t{2} * like.rank * sizeof(int64_t)) + 63) & ~size_t{63};
  if (device.uses_block_cache() && taken + bytes <= sizeof(tail_) && !kSanitizing) [[likely]] {
    auto* handle = new (pool.take()) Handle(like);
    handle->data = reinterpret_cast<std::byte*>(handle->tail_.data()) + taken + first;
    return handle;
  }
  return allocate_block_for(like, bytes, first, stream);
}

[[gnu::noinline]] od_tensor* Handle::allocate_block_for(const Description& like, size_t bytes,
                                                        int64_t first, void* stream) {
  Device& device = Device::of(*like.context);
  std::unique_ptr<od_tensor, decltype(&release)> owner(make(like), release);
  Handle& handle = of(owner.get());
  handle.block_ = device.allocate(bytes, stream);
  handle.block_bytes_ = bytes;
  handle.stream_ = stream;
  handle.allocator_ = device.uses_block_cache() ? nullptr : &device;
  handle.data = device.is_host() ? static_cast<std::byte*>(handle.block_) + first : handle.block_;
  handle.offset = device.is_host() ? 0 : first;
  return owner.release();
}

od_tensor* Handle::view(const Description& like, od_tensor* source, int64_t shift) {
  constexpr uint32_t kInherited = OD_TENSOR_READ_ONLY | OD_TENSOR_CONSTANT | OD_TENSOR_PARAMETER;
  Handle* handle = make(like);
  handle->base_ = of(source).base_ != nullptr ? of(source).base_ : &of(source);
  retain(handle->base_);
  handle->flags |= source->flags & kInherited;
  handle->context = source->context;
  point_at(*handle, *source, shift);
  return handle;
}

od_tensor* Handle::wrap(const Description& like, od_memory memory, void (*release)(void*),
                        void* user, void* stream) {
  Handle* handle = make(like);
  handle->data =
      is_on_host(handle) ? static_cast<std::byte*>(memory.handle) + memory.offset : memory.handle;
  handle->offset = is_on_host(handle) ? 0 : memory.offset;
  handle->stream_ = stream;
  handle->foreign_release_ = release;
  handle->block_ = release != nullptr ? user : nullptr;
  return handle;
}

od_tensor* Handle::symbolic(const Description& like, std::unique_ptr<Symbol> symbol) {
  Handle* handle = make(like);
  handle->flags |= OD_TENSOR_SYMBOLIC;
  handle->fingerprint = 0;
  handle->data = nullptr;
  handle->offset = 0;
  handle->context = symbol ? symbol->root.get() : like.context;
  handle->symbol_ = symbol.release();
  return handle;
}

void Handle::release(od_tensor* tensor) {
  if (tensor == nullptr) {
    return;
  }
  Handle& handle = of(tensor);
  // The only holder needs no atomic step: nobody else can add a reference.
  if (handle.references_.load(std::memory_order_acquire) != 1 &&
      handle.references_.fetch_sub(1, std::memory_order_acq_rel) != 1) {
    return;
  }
  if (handle.base_ != nullptr) {
    release(handle.base_);
  } else if (handle.foreign_release_ != nullptr) {
    handle.foreign_release_(handle.block_);
  } else if (handle.allocator_ != nullptr) {
    handle.allocator_->deallocate(handle.block_, handle.block_bytes_, handle.stream_);
  } else if (handle.block_ != nullptr) {
    free_block(handle.block_, handle.block_bytes_);
  } else if (handle.symbol_ != nullptr) {
    delete handle.symbol_;
  }
  Pool::local().give(&handle);
}

uint64_t Handle::allocated_bytes() { return Pool::local().allocated_bytes; }

Tensor new_tensor(const od_context& context, DType dtype, const Dims& sizes) {
  const int64_t bytes = byte_count(dtype, product(sizes));
  return Tensor::adopt(
      Handle::allocate(Descriptor(Device::of(context), dtype, sizes, contiguous_strides(sizes)),
                       bytes, 0, context.stream));
}

Tensor new_placeholder(const Device& device, const TensorType& type,
                       std::unique_ptr<Symbol> symbol) {
  const Dims sizes = type.sizes.value_or(Dims{kUnknown});
  byte_count(type.dtype, std::max<int64_t>(product(sizes), 0));
  Descriptor like(device, type.dtype, sizes, contiguous_strides(sizes));
  like.rank = type.sizes ? like.rank : OD_UNKNOWN_RANK;
  return Tensor::adopt(Handle::symbolic(like, std::move(symbol)));
}

Tensor with_flags(od_tensor* tensor, uint32_t flags) {
  od_tensor* view = Handle::view(Handle::of(tensor), tensor, 0);
  view->flags |= flags | ((flags & OD_TENSOR_CONSTANT) != 0 ? OD_TENSOR_READ_ONLY : 0);
  return Tensor::adopt(view);
}

TensorType type_of(TensorView tensor) {
  return {tensor.dtype(),
          tensor.rank() == OD_UNKNOWN_RANK ? std::nullopt : std::optional(tensor.sizes())};
}

int64_t byte_count(DType dtype, int64_t count) {
  int64_t bits = 0;
  if (__builtin_mul_overflow(count, int64_t{bits_of(dtype)}, &bits)) {
    fail(OD_INVALID_ARGUMENT, count, " elements of ", dtype, " are too many for one tensor");
  }
  return (bits / 8) + (bits % 8 > 0 ? 1 : 0);
}

int64_t byte_shift(DType dtype, const Layout& layout) {
  if (layout.offset * bits_of(dtype) % 8 != 0) {
    fail(OD_UNSUPPORTED, "a view of ", dtype, " must start at a whole byte");
  }
  return layout.offset * bits_of(dtype) / 8;
}

}  // namespace opdock::core
