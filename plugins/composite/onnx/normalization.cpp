#include "composites.hpp"
#include "plugins/composite/layers/channels.hpp"

namespace opdock::composites {

Tensor onnx_instance_norm(const Tensor& input, const Tensor& scale, const Tensor& bias,
                          double epsilon) {
  return ops::group_norm(input, std::max<int64_t>(input.size(1), 1), scale, bias, epsilon);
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
  return local_response(input, size, alpha, beta, bias);
}

}  // namespace opdock::composites
