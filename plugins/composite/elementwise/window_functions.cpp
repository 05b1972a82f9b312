#include <functional>
#include <numbers>

#include "composites.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

/// `curve` of positions that run from -1 to 1. Centring them makes the window exactly symmetric.
Tensor sample_window(int64_t length, bool periodic, DType dtype,
                     const std::function<Tensor(const Tensor&)>& curve) {
  if (length <= 1) {
    return ops::ones({length}, dtype);
  }
  const double middle = static_cast<double>(periodic ? length : length - 1) / 2;
  return as(curve((ops::iota(length, widened(dtype)) - middle) / middle), dtype);
}

Tensor cosine_at(const Tensor& position) { return ops::cos(position * std::numbers::pi); }

}  // namespace

Tensor bartlett_window(int64_t window_length, bool periodic, std::optional<DType> dtype) {
  return sample_window(window_length, periodic, dtype.value_or(float32),
                       [](const Tensor& position) { return 1 - ops::abs(position); });
}

Tensor blackman_window(int64_t window_length, bool periodic, std::optional<DType> dtype) {
  return sample_window(window_length, periodic, dtype.value_or(float32),
                       [](const Tensor& position) {
                         // In factors, so that the ends are exactly zero.
                         const Tensor cosine = cosine_at(position);
                         return (cosine + 1) * ((cosine * 0.16) + 0.34);
                       });
}

Tensor hamming_window(int64_t window_length, bool periodic, double alpha, double beta,
                      std::optional<DType> dtype) {
  return sample_window(
      window_length, periodic, dtype.value_or(float32),
      [&](const Tensor& position) { return (cosine_at(position) * beta) + alpha; });
}

Tensor hann_window(int64_t window_length, bool periodic, std::optional<DType> dtype) {
  return ops::hamming_window(window_length, periodic, 0.5, 0.5, dtype.value_or(float64));
}

Tensor kaiser_window(int64_t window_length, bool periodic, double beta,
                     std::optional<DType> dtype) {
  return sample_window(
      window_length, periodic, dtype.value_or(float64), [&](const Tensor& position) {
        // In terms of the scaled function, since i0 itself overflows for a large beta.
        const Tensor peak = ops::full({}, std::abs(beta), position.dtype());
        const Tensor height = ops::sqrt((1 - position) * (1 + position));
        const Tensor drop = ops::square(position) / (height + 1);
        return ops::bessel_i0e(height * peak) / ops::bessel_i0e(peak) * ops::exp(drop * -peak);
      });
}

}  // namespace opdock::composites
