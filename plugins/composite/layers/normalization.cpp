#include "composites.hpp"
#include "plugins/composite/layers/channels.hpp"

namespace opdock::composites {
namespace {

Dims axes_beside_channels(const Tensor& input) {
  return Dims{0}.append(Dims::range(2, std::max(input.rank(), 2)));
}

}  // namespace

Tensor softmax(const Tensor& input, int64_t axis, std::optional<DType> dtype) {
  const DType result = dtype.value_or(input.dtype());
  if (!is_floating(result)) {
    fail(OD_INVALID_TYPE, "input is ", result, ": pass a float tensor, or a float dtype");
  }
  const Tensor logits = widen(as(input, result));
  if (input.view().count() == 0) {
    return ops::cast(input, result);
  }
  const Tensor powers = ops::exp(logits - ops::amax(logits, axis, true));
  return as(powers / ops::sum(powers, axis, true), result);
}

Tensor layer_norm(const Tensor& input, const Shape& normalized_shape, const Tensor& weight,
                  const Tensor& bias, double eps) {
  const Dims sizes = normalized_shape.sizes();
  const int first = input.rank() - sizes.size();

  require(!sizes.empty() && first >= 0 && sizes_from(input, first) == sizes, "normalized_shape is ",
          sizes, ", which is not the end of input's shape ", input.view().sizes());
  require(!weight || weight.sizes() == sizes, "weight must have the shape ", sizes,
          " of normalized_shape");
  require(!bias || bias.sizes() == sizes, "bias must have the shape ", sizes,
          " of normalized_shape");
  require(eps >= 0, "eps must not be negative");

  const Tensor values = widen(input);
  const Tensor centred = values - ops::mean(values, Dims::range(first, input.rank()), true);
  Tensor result = centred * inverse_root_mean_square(centred, first, eps);
  if (weight) {
    result = result * weight;
  }
  return as(bias ? result + bias : result, input.dtype());
}

std::tuple<Tensor, Tensor> rms_norm(const Tensor& x, const Tensor& gamma, double epsilon) {
  const int first = x.rank() - gamma.rank();
  require(gamma.rank() > 0 && first >= 0 && sizes_from(x, first) == gamma.sizes(), "gamma is ",
          gamma.sizes(), ", which is not the end of x's shape ", x.view().sizes());
  require(epsilon >= 0, "epsilon must not be negative");
  const Tensor factor = inverse_root_mean_square(widen(x), first, epsilon);
  return {as(widen(x) * factor * gamma, x.dtype()), factor};
}

Tensor group_norm(const Tensor& input, int64_t num_groups, const Tensor& weight, const Tensor& bias,
                  double eps) {
  require_rank(input, 2, "input");
  require(input.size(1) % num_groups == 0, input.size(1), " channels do not make ", num_groups,
          " groups");
  const Dims sizes = input.view().sizes();
  const int64_t length = product(sizes_from(input, 1)) / num_groups;
  const Tensor rows = ops::reshape(widen(input), {sizes[0], num_groups, length});
  Tensor result = ops::reshape(ops::layer_norm(rows, length, {}, {}, eps), sizes);
  result = weight ? result * per_channel(weight, input, "weight") : result;
  return as(bias ? result + per_channel(bias, input, "bias") : result, input.dtype());
}

Tensor batch_norm(const Tensor& input_x, const Tensor& running_mean, const Tensor& running_var,
                  const Tensor& weight, const Tensor& bias, bool training, double /*momentum*/,
                  double eps) {
  require_rank(input_x, 1, "input_x");
  require(eps >= 0, "eps must not be negative");
  Tensor mean = per_channel(running_mean, input_x, "running_mean");
  Tensor variance = per_channel(running_var, input_x, "running_var");
  if (training) {
    std::tie(variance, mean) =
        ops::var_mean(widen(input_x), axes_beside_channels(input_x), 0, true);
  }
  const Tensor factor = per_channel(weight, input_x, "weight") * ops::rsqrt(variance + eps);
  return as(((input_x - mean) * factor) + per_channel(bias, input_x, "bias"), input_x.dtype());
}

std::tuple<Tensor, Tensor> running_statistics(const Tensor& input_x, const Tensor& running_mean,
                                              const Tensor& running_var, const Tensor& weight,
                                              const Tensor& bias, bool /*training*/,
                                              double momentum, double eps) {
  // A call that batch_norm refuses must change nothing.
  batch_norm(input_x, running_mean, running_var, weight, bias, false, momentum, eps);
  require(momentum >= 0 && momentum <= 1, "momentum must be from 0 to 1, not ", momentum);
  if (input_x.count() == 0) {
    return {ops::copy(running_mean), ops::copy(running_var)};
  }
  require(input_x.count() > channels_of(input_x),
          "training needs more than one value for each channel, and input_x is ", input_x.sizes());
  const auto [variance, mean] = ops::var_mean(widen(input_x), axes_beside_channels(input_x), 1);
  const auto moved = [&](const Tensor& old, const Tensor& current) {
    return as((widen(old) * (1 - momentum)) + (current * momentum), old.dtype());
  };
  return {moved(running_mean, mean), moved(running_var, variance)};
}

Tensor lrn(const Tensor& x, int64_t depth_radius, double bias, double alpha, double beta,
           NormRegion /*norm_region*/) {
  require_rank(x, 2, "x");
  const int64_t size = (2 * std::min(depth_radius, x.size(1))) + 1;
  return local_response(x, size, alpha * static_cast<double>(size), beta, bias);
}

}  // namespace opdock::composites
