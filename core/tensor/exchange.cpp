#include "core/tensor/exchange.hpp"

#include <dlpack/dlpack.h>

#include <algorithm>

#include "core/runtime/runtime.hpp"
#include "registry/promotion.hpp"

namespace opdock::core {
namespace {

/// A GPU loads a complex element in one piece, and one misaligned load ends all work on it.
void check_address(const Device& device, const od_buffer& buffer) {
  const int64_t alignment = device.is_host()
                                ? std::clamp<int64_t>(bytes_of(real_dtype(buffer.dtype)), 1, 8)
                                : std::max<int64_t>(bytes_of(buffer.dtype), 1);
  const bool is_address = device.is_host() || device.dlpack_type() == kDLCUDA;
  require(!is_address || buffer.memory.handle != nullptr, "the buffer is null");
  const uintptr_t start = is_address ? reinterpret_cast<uintptr_t>(buffer.memory.handle) : 0;
  require((start + buffer.memory.offset) % alignment == 0, "a buffer of ", buffer.dtype,
          " must be aligned to ", alignment, " bytes");
}

}  // namespace

void transfer(const od_tensor& target, const od_tensor& source, void* stream) {
  const Extent extent = Extent::of(&source);
  const auto start_of = [&](const od_tensor& tensor) {
    return is_on_host(&tensor) ? od_memory{static_cast<std::byte*>(tensor.data) + extent.first, 0}
                               : od_memory{tensor.data, tensor.offset + extent.first};
  };
  const bool inward = is_on_host(&source);
  if (extent.bytes() > 0) {
    device_of(inward ? &target : &source)
        .copy(inward ? OD_HOST_TO_DEVICE : OD_DEVICE_TO_HOST, start_of(target), start_of(source),
              extent.bytes(), stream);
  }
}

Tensor to_device(const od_context& context, od_tensor* tensor) {
  require(!TensorView(tensor).is_symbolic(), "a symbolic tensor has no data to move");
  const Device& device = Device::of(context);
  if (device.holds(*tensor)) {
    return Tensor::retain(tensor);
  }
  if (!device.is_host() && !is_on_host(tensor)) {
    return to_device(context, to_device(device.runtime().cpu().context(), tensor).get());
  }
  const TensorView source = tensor;
  const Extent extent = Extent::of(source);
  Tensor copy = Tensor::adopt(
      Handle::allocate(Descriptor(device, source.dtype(), source.sizes(), source.strides()),
                       extent.bytes(), -extent.first, context.stream));
  transfer(*copy.get(), *tensor, device.is_host() ? Handle::of(tensor).stream() : context.stream);
  return copy;
}

TensorType checked_type(DType dtype, const int64_t* sizes, int rank, bool allow_unknown) {
  if (!is_valid(dtype)) {
    fail(OD_INVALID_TYPE, "there is no dtype number ", static_cast<int>(dtype));
  }
  if (rank == OD_UNKNOWN_RANK && allow_unknown) {
    return {dtype, std::nullopt};
  }
  require(rank >= 0 && rank <= OD_MAX_RANK, "a tensor has 0 to ", OD_MAX_RANK, " axes, not ", rank);
  require(rank == 0 || sizes != nullptr, "the sizes are null");
  const Dims dims = std::span(sizes, rank);
  require(std::ranges::all_of(
              dims, [&](int64_t size) { return size >= 0 || (allow_unknown && size == kUnknown); }),
          "shape ", dims, " has a negative size");
  byte_count(dtype, std::max<int64_t>(product(dims), 0));
  return {dtype, dims};
}

Tensor wrap_buffer(const Device& device, void* stream, const od_buffer& buffer) {
  const Dims sizes = *checked_type(buffer.dtype, buffer.sizes, buffer.rank, false).sizes;
  const Descriptor like(device, buffer.dtype, sizes,
                        buffer.strides != nullptr ? Dims(std::span(buffer.strides, buffer.rank))
                                                  : contiguous_strides(sizes));
  if (Extent::of(&like).bytes() > 0) {
    check_address(device, buffer);
  }
  od_tensor* tensor = Handle::wrap(like, buffer.memory, buffer.release, buffer.user, stream);
  tensor->flags |= buffer.flags & OD_TENSOR_CONSTANT;
  tensor->flags |=
      (buffer.flags & (OD_TENSOR_READ_ONLY | OD_TENSOR_CONSTANT)) != 0 ? OD_TENSOR_READ_ONLY : 0;
  return Tensor::adopt(tensor);
}

}  // namespace opdock::core
