// The values that a dtype holds.
#pragma once

#include <cmath>
#include <limits>

#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Of a float, an infinity.
inline Scalar lowest(DType dtype) {
  if (is_floating(dtype)) {
    return -kInfinity;
  }
  return is_signed(dtype) ? INT64_MIN >> (64 - bits_of(dtype)) : 0;
}

inline Scalar highest(DType dtype) {
  if (is_floating(dtype)) {
    return kInfinity;
  }
  return dtype == bool_ ? 1 : UINT64_MAX >> (64 - bits_of(dtype) + (is_signed(dtype) ? 1 : 0));
}

/// The bits of a float's significand, with the one that is not stored.
constexpr int precision_of(DType dtype) {
  return dtype == bfloat16 ? 8 : dtype == float16 ? 11 : dtype == float32 ? 24 : 53;
}

/// A power of two, so that it rounds nothing, by which float64 numbers up to `largest` have squares
/// that neither overflow nor underflow.
inline Tensor scale_for_squares(const Tensor& largest) {
  return ops::where(largest > 0x1p400, 0x1p-600,
                    ops::where(largest < 0x1p-400, 0x1p600, ops::ones({}, float64)));
}

/// Requires that every integer from `low` to `high` is a value of the dtype.
inline void require_integers_fit(int64_t low, int64_t high, DType dtype, std::string_view what) {
  const int bits = is_floating(dtype) ? precision_of(dtype)
                   : dtype == bool_   ? 1
                                      : bits_of(dtype) - (is_signed(dtype) ? 1 : 0);
  const int64_t top = bits >= 63 ? INT64_MAX : (int64_t{1} << bits) - (is_floating(dtype) ? 0 : 1);
  const int64_t bottom = is_floating(dtype) ? -top : is_signed(dtype) ? -top - 1 : 0;
  if (low < bottom || high > top) {
    fail(OD_OUT_OF_RANGE, what, " from ", low, " to ", high, " do not fit ", dtype);
  }
}

/// The same of a tensor's values, if the dtype is an integer. Floats count as truncated.
inline void require_values_fit(const Tensor& values, DType dtype, std::string_view what) {
  const DType own = values.dtype();
  const bool always_fits =
      own == dtype || own == bool_ ||
      (is_integer(own) && bits_of(own) < bits_of(dtype) && (is_signed(dtype) || is_unsigned(own)));
  if (!is_integer(dtype) || always_fits) {
    return;
  }
  // A float is compared with the powers of two just outside, which it holds exactly.
  const double end = std::ldexp(1.0, bits_of(dtype) - (is_signed(dtype) ? 1 : 0));
  ops::require_all(
      is_floating(own)
          ? ops::logical_and(ops::trunc(widen(values)) >= (is_signed(dtype) ? -end : 0.0),
                             widen(values) < end)
          : ops::logical_and(values >= lowest(dtype), values <= highest(dtype)),
      text(what, " does not fit ", dtype));
}

/// Indices along an axis of `size` elements, as int32. The size may be unknown.
inline Tensor narrow_indices(const Tensor& indices, int64_t size) {
  require_integers_fit(0, size == kUnknown ? 0 : size - 1, int32, "indices");
  return ops::cast(indices, int32);
}

}  // namespace opdock::composites
