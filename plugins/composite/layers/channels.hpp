// What the layers that work on channels share with their ONNX forms.
#pragma once

#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

/// A vector is taken for a batch with one channel.
inline int64_t channels_of(const Tensor& input) { return input.rank() > 1 ? input.size(1) : 1; }

/// One value for each channel of `input`, shaped to broadcast along its axis 1.
inline Tensor per_channel(const Tensor& values, const Tensor& input, std::string_view name) {
  require_shape(values, {channels_of(input)}, name);
  return ops::reshape(widen(values),
                      values.sizes().append(Dims::filled(std::max(input.rank() - 2, 0), 1)));
}

/// It asks for no earlier size, which a graph may leave open.
inline Dims sizes_from(const Tensor& input, int64_t first) {
  return Dims::range(first, input.rank()) |
         std::views::transform([&](int64_t axis) { return input.size(axis); });
}

inline Tensor inverse_root_mean_square(const Tensor& input, int64_t first, double epsilon) {
  return ops::rsqrt(ops::mean(ops::square(input), Dims::range(first, input.rank()), true) +
                    epsilon);
}

/// Each element over (bias + alpha * the mean square of `size` nearby channels) ^ beta.
inline Tensor local_response(const Tensor& input, int64_t size, double alpha, double beta,
                             double bias) {
  const Dims sizes = input.view().sizes();
  if (sizes.contains(0)) {
    return ops::copy(input);
  }
  // The channels become the rows of an image, so that a pooling slides along them.
  const Tensor image = ops::reshape(ops::square(widen(input)),
                                    {sizes[0], 1, input.size(1), product(sizes_from(input, 2))});
  const Tensor means = std::get<0>(ops::pool(image, PoolMode::mean, {size, 1}, 1,
                                             {(size - 1) / 2, 0}, {size / 2, 0}, 1,
                                             /*ceil_mode=*/false, /*count_padding=*/true));
  return as(input / ops::pow(bias + (alpha * ops::reshape(means, sizes)), beta), input.dtype());
}

}  // namespace opdock::composites
