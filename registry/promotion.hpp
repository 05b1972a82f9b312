// MindSpore's rules for the dtype of mixed operands.
#pragma once

#include "registry/schema.hpp"

namespace opdock {

/// The dtype of a scalar on its own: bool, int64 (uint64 above its range), float32 or complex64.
DType scalar_dtype(const od_value& scalar);

/// The dtype of a complex number's parts. Any other dtype is itself.
constexpr DType real_dtype(DType dtype) {
  if (is_complex(dtype)) {
    return dtype == complex64 ? float32 : float64;
  }
  return dtype;
}

/// Whether an integer dtype holds a bool or integer scalar.
bool holds_integer(DType dtype, const od_value& scalar);

/// Whether a cast to `target` keeps the kind of number: it may round or wrap, but it drops no
/// fraction and no imaginary part.
bool is_same_kind_or_wider(DType target, DType source);

/// The dtype that tensors of two dtypes are both brought to.
DType promote(DType left, DType right);

/// The same for tensors and scalars, in lists or not. OD_NO_DTYPE if there are none.
DType promote(Values operands, Promotion promotion);

}  // namespace opdock
