// What the ops on batches of matrices share.
#pragma once

#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/limits.hpp"

namespace opdock::composites {

inline void require_square(const Tensor& tensor, std::string_view name) {
  require_rank(tensor, 2, name);
  const int64_t rows = tensor.view().size(-2);
  const int64_t columns = tensor.view().size(-1);
  require(rows == columns || rows == kUnknown || columns == kUnknown, name,
          " must be square, and its shape is ", tensor.view().sizes());
}

inline Tensor conjugated(const Tensor& input) {
  return is_complex(input.dtype()) ? ops::conj(input) : input;
}

inline Tensor matrix_diagonal(const Tensor& input) { return ops::diagonal(input, 0, -2, -1); }

/// Undoes `widen`, for a result of operands of `dtype`. A complex one stays as it is.
inline Tensor narrowed(const Tensor& result, DType dtype) {
  return is_half(dtype) && is_floating(result.dtype()) ? as(result, dtype) : result;
}

/// The dtype of a magnitude.
inline DType magnitude_dtype(DType dtype) {
  if (is_complex(dtype)) {
    return dtype == complex64 ? float32 : float64;
  }
  return dtype;
}

/// For each part of `input` along `axes`, a power of two that leaves a factorisation room on both
/// sides. It is 1 but near the dtype's limits, and keeps those axes. No half type is taken.
inline Tensor scale_into_range(const Tensor& input, const Dims& axes) {
  const Tensor size = ops::reduce(ops::abs(input), ReduceOperation::sum, axes, true);
  const bool is_double = size.dtype() == float64;
  const Tensor raising = ops::where(size < (is_double ? 0x1p-900 : 0x1p-80),
                                    is_double ? 0x1p128 : 0x1p48, ops::ones({}, size.dtype()));
  return ops::where(size > (is_double ? 0x1p1008 : 0x1p112), 0x1p-16, raising);
}

}  // namespace opdock::composites
