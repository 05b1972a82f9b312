#include <dlpack/dlpack.h>

#include "core/runtime/runtime.hpp"
#include "core/tensor/exchange.hpp"

namespace opdock::core {
namespace {

std::optional<uint8_t> code_of(DType dtype) {
  switch (dtype) {
    case OD_BOOL:
      return kDLBool;
    case OD_BFLOAT16:
      return kDLBfloat;
    case OD_FLOAT8_E4M3FN:
      return kDLFloat8_e4m3fn;
    case OD_FLOAT8_E4M3FNUZ:
      return kDLFloat8_e4m3fnuz;
    case OD_FLOAT8_E5M2:
      return kDLFloat8_e5m2;
    case OD_FLOAT8_E5M2FNUZ:
      return kDLFloat8_e5m2fnuz;
    case OD_FLOAT8_E8M0:
      return kDLFloat8_e8m0fnu;
    case OD_FLOAT4_E2M1:
      return kDLFloat4_e2m1fn;
    case OD_INT4:
    case OD_INT2:
      return kDLInt;
    case OD_UINT4:
    case OD_UINT2:
      return kDLUInt;
    case OD_STRING:
      return std::nullopt;
    default:
      break;
  }
  if (is_integer(dtype)) {
    return is_signed(dtype) ? kDLInt : kDLUInt;
  }
  return is_complex(dtype) ? kDLComplex : kDLFloat;
}

DType dtype_from(DLDataType type) {
  for (int number = OD_BOOL; number <= OD_STRING && type.lanes == 1; ++number) {
    const auto dtype = static_cast<DType>(number);
    if (code_of(dtype) == type.code && bits_of(dtype) == type.bits) {
      return dtype;
    }
  }
  fail(OD_INVALID_TYPE, "no dtype matches DLPack's code ", int{type.code}, " with ", int{type.bits},
       " bits and ", type.lanes, " lanes");
}

}  // namespace

Tensor import_dlpack(const od_context& context, DLManagedTensorVersioned* managed) {
  if (managed->version.major != DLPACK_MAJOR_VERSION) {
    fail(OD_UNSUPPORTED, "the tensor is of DLPack version ", managed->version.major,
         ", and opdock reads version ", DLPACK_MAJOR_VERSION);
  }
  if ((managed->flags & DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED) != 0) {
    fail(OD_UNSUPPORTED, "sub-byte elements must be packed");
  }
  const DLTensor& source = managed->dl_tensor;
  const auto release = [](void* user) {
    auto* owned = static_cast<DLManagedTensorVersioned*>(user);
    if (owned->deleter != nullptr) {
      owned->deleter(owned);
    }
  };
  const Device& device =
      Runtime::of(context).dlpack_device(source.device.device_type, source.device.device_id);
  return wrap_buffer(device, context.device == &device ? context.stream : nullptr,
                     {.struct_size = sizeof(od_buffer),
                      .flags = (managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0
                                   ? uint32_t{OD_TENSOR_READ_ONLY}
                                   : 0,
                      .dtype = dtype_from(source.dtype),
                      .rank = source.ndim,
                      .sizes = source.shape,
                      .strides = source.strides,
                      .memory = {source.data, static_cast<int64_t>(source.byte_offset)},
                      .release = release,
                      .user = managed});
}

DLManagedTensorVersioned* export_dlpack(od_tensor* tensor) {
  require(!TensorView(tensor).is_symbolic(), "a symbolic tensor has no data to share");
  const Device& device = device_of(tensor);
  const std::optional<uint8_t> code = code_of(tensor->dtype);
  if (!code || device.dlpack_type() == 0) {
    fail(OD_UNSUPPORTED, "DLPack cannot describe ", tensor->dtype, " on ", device.platform());
  }
  // A CUDA handle is an address, and not every consumer adds the offset to it.
  const int64_t folded = device.dlpack_type() == kDLCUDA ? tensor->offset : 0;
  auto* managed = new DLManagedTensorVersioned{
      .version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
      .manager_ctx = tensor,
      .deleter =
          [](DLManagedTensorVersioned* self) {
            Handle::release(static_cast<od_tensor*>(self->manager_ctx));
            delete self;
          },
      .flags = (tensor->flags & OD_TENSOR_READ_ONLY) != 0 ? DLPACK_FLAG_BITMASK_READ_ONLY : 0,
      .dl_tensor = {.data = static_cast<std::byte*>(tensor->data) + folded,
                    .device = {static_cast<DLDeviceType>(device.dlpack_type()), device.index()},
                    .ndim = tensor->rank,
                    .dtype = {*code, static_cast<uint8_t>(bits_of(tensor->dtype)), 1},
                    .shape = const_cast<int64_t*>(tensor->sizes),
                    .strides = const_cast<int64_t*>(tensor->strides),
                    .byte_offset = static_cast<uint64_t>(tensor->offset - folded)}};
  Handle::retain(tensor);
  return managed;
}

}  // namespace opdock::core
