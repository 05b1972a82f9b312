// Conversions that record nothing when there is nothing to convert.
#pragma once

#include "opdock/ops.hpp"

namespace opdock::composites {

inline Tensor as(const Tensor& input, DType dtype) {
  return input.dtype() == dtype ? input : ops::cast(input, dtype);
}

/// Whether a cast would drop fractions or imaginary parts, or make bools of numbers.
constexpr bool drops_kind(DType from, DType to) {
  const auto level = [](DType dtype) {
    return is_complex(dtype) ? 3 : is_floating(dtype) ? 2 : dtype == bool_ ? 0 : 1;
  };
  return level(from) > level(to);
}

/// In float32 if it is of a half type, so that intermediate results neither round nor overflow.
inline Tensor widen(const Tensor& input) { return as(input, widened(input.dtype())); }

/// A number, or a tensor of one element, as a 0-d tensor.
inline Tensor single_value(const Operand& value, DType dtype, std::string_view name) {
  const Tensor tensor = value.tensor();
  if (!tensor) {
    return ops::full({}, Scalar(value.value()), dtype);
  }
  require(tensor.view().count() == kUnknown || tensor.count() == 1, name,
          " must be one value, and its shape is ", tensor.view().sizes());
  return as(ops::reshape(tensor, {}), dtype);
}

/// For a composite that runs step by step: a tensor that it made on the CPU, where it is needed.
inline Tensor on_current_device(const Tensor& tensor) { return tensor.to(Context::current()); }

}  // namespace opdock::composites
