#include "composites.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

Tensor onnx_div(const Tensor& input, const Tensor& other) {
  return is_integer(input.dtype()) ? ops::truncate_div(input, other) : input / other;
}

Tensor onnx_pow(const Tensor& input, const Tensor& exponent) {
  if (is_integer(input.dtype()) && is_floating(exponent.dtype())) {
    return as(ops::pow(as(input, float64), exponent), input.dtype());
  }
  if (is_floating(input.dtype()) && is_integer(exponent.dtype())) {
    // A large odd exponent rounds to an even float, so the sign is settled apart.
    const Tensor base = widen(input);
    const Tensor is_odd = ops::ne(ops::truncate_div(exponent, 2) * 2, exponent);
    const Tensor power = ops::pow(base, exponent);
    return as(ops::where(ops::logical_and(is_odd, base < 0), -ops::abs(power), power),
              input.dtype());
  }
  const bool lacks_common_dtype = is_signed(input.dtype()) && exponent.dtype() == uint64;
  return as(ops::pow(input, lacks_common_dtype ? as(exponent, int64) : exponent), input.dtype());
}

Tensor onnx_cast_like(const Tensor& input, const Tensor& like) { return as(input, like.dtype()); }

Tensor onnx_mod(const Tensor& input, const Tensor& other, bool truncated) {
  return input -
         (other * (truncated ? ops::truncate_div(input, other) : ops::floor_divide(input, other)));
}

}  // namespace opdock::composites
