// Casts that record nothing when there is nothing to convert.
#pragma once

#include "opdock/ops.hpp"

namespace opdock::composites {

inline Tensor as(const Tensor& input, DType dtype) {
  return input.dtype() == dtype ? input : ops::cast(input, dtype);
}

/// In float32 if it is of a half type, so that intermediate results neither round nor overflow.
inline Tensor widen(const Tensor& input) { return as(input, widened(input.dtype())); }

}  // namespace opdock::composites
