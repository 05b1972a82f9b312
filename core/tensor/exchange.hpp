// Moving tensors across borders: to other devices, and to and from other libraries' memory.
#pragma once

#include "core/tensor/handle.hpp"

namespace opdock::core {

/// Copies all that lies within the extent of `source`. `target` has the same sizes and strides, and
/// one of the two is on the CPU.
void transfer(const od_tensor& target, const od_tensor& source, void* stream);

/// The tensor on the context's device: itself, or a copy with the same strides.
Tensor to_device(const od_context& context, od_tensor* tensor);

/// A caller's dtype and sizes, checked. `allow_unknown` is for symbolic tensors.
TensorType checked_type(DType dtype, const int64_t* sizes, int rank, bool allow_unknown);

Tensor wrap_buffer(const Device& device, void* stream, const od_buffer& buffer);
Tensor import_dlpack(const od_context& context, DLManagedTensorVersioned* managed);
DLManagedTensorVersioned* export_dlpack(od_tensor* tensor);

}  // namespace opdock::core
