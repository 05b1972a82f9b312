#include "composites.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

/// One value for each channel of `input`, shaped to broadcast along its axis 1.
Tensor per_channel(const Tensor& values, const Tensor& input) {
  const int64_t channels = input.rank() > 1 ? input.size(1) : 1;
  require(values.sizes() == Dims{channels}, "the input has ", channels,
          " channels, and a parameter has shape ", values.sizes());
  return ops::reshape(widen(values), Dims{channels}.append(Dims::filled(input.rank() - 2, 1)));
}

Dims sizes_from(const Tensor& input, int64_t first) {
  return Dims::range(first, input.rank()) |
         std::views::transform([&](int64_t axis) { return input.size(axis); });
}

Tensor inverse_root_mean_square(const Tensor& input, int64_t first, double epsilon) {
  return ops::rsqrt(ops::mean(ops::square(input), Dims::range(first, input.rank()), true) +
                    epsilon);
}

}  // namespace

Tensor onnx_batch_norm(const Tensor& input, const Tensor& scale, const Tensor& bias,
                       const Tensor& mean, const Tensor& variance, double epsilon) {
  const Tensor factor =
      per_channel(scale, input) * ops::rsqrt(per_channel(variance, input) + epsilon);
  return as(((input - per_channel(mean, input)) * factor) + per_channel(bias, input),
            input.dtype());
}

Tensor onnx_group_norm(const Tensor& input, const Tensor& scale, const Tensor& bias, double epsilon,
                       std::optional<int64_t> groups) {
  const int64_t channels = input.size(1);
  const int64_t count = groups.value_or(std::max<int64_t>(channels, 1));
  require(channels % count == 0, channels, " channels do not make ", count, " groups");
  const int64_t length = product(sizes_from(input, 1)) / count;
  const Tensor rows = ops::reshape(widen(input), {input.size(0), count, length});
  const Tensor normal = ops::reshape(ops::layer_norm(rows, length, {}, {}, epsilon), input.sizes());
  return as((normal * per_channel(scale, input)) + per_channel(bias, input), input.dtype());
}

Tensor onnx_layer_norm(const Tensor& input, const Tensor& scale, const Tensor& bias, int64_t axis,
                       double epsilon) {
  const Dims sizes = sizes_from(input, axis);
  if (scale.sizes() == sizes && (!bias || bias.sizes() == sizes)) {
    return ops::layer_norm(input, sizes, scale, bias, epsilon);
  }
  const Tensor scaled = ops::layer_norm(input, sizes, {}, {}, epsilon) * scale;
  return bias ? scaled + bias : scaled;
}

std::tuple<Tensor, Tensor> onnx_moments(const Tensor& input, int64_t axis, double epsilon) {
  const Tensor values = widen(input);
  const Tensor mean = ops::mean(values, Dims::range(axis, input.rank()), true);
  return {as(mean, float32), as(inverse_root_mean_square(values - mean, axis, epsilon), float32)};
}

Tensor onnx_rms_norm(const Tensor& input, const Tensor& scale, int64_t axis, double epsilon) {
  const Tensor values = widen(input);
  return as(values * inverse_root_mean_square(values, axis, epsilon) * scale, scale.dtype());
}

Tensor onnx_lrn(const Tensor& input, int64_t size, double alpha, double beta, double bias) {
  // The channels become the rows of an image, so that a pooling slides along them.
  const Tensor image = ops::reshape(
      ops::square(widen(input)), {input.size(0), 1, input.size(1), product(sizes_from(input, 2))});
  const Tensor means = std::get<0>(ops::pool(image, PoolMode::mean, {size, 1}, 1,
                                             {(size - 1) / 2, 0}, {size / 2, 0}, 1,
                                             /*ceil_mode=*/false, /*count_padding=*/true));
  return as(input / ops::pow(bias + (alpha * ops::reshape(means, input.sizes())), beta),
            input.dtype());
}

}  // namespace opdock::composites
