#include "composites.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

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
  const Dims axes = Dims::range(first, input.rank());
  const auto size_of = [&](int64_t axis) { return input.size(axis); };
  require(!sizes.empty() && first >= 0 && Dims(axes | std::views::transform(size_of)) == sizes,
          "normalized_shape is ", sizes, ", which is not the end of input's shape ",
          input.view().sizes());
  require(!weight || weight.sizes() == sizes, "weight must have the shape ", sizes,
          " of normalized_shape");
  require(!bias || bias.sizes() == sizes, "bias must have the shape ", sizes,
          " of normalized_shape");

  const Tensor values = widen(input);
  const Tensor centred = values - ops::mean(values, axes, true);
  Tensor result = centred * ops::rsqrt(ops::mean(ops::square(centred), axes, true) + eps);
  if (weight) {
    result = result * weight;
  }
  return as(bias ? result + bias : result, input.dtype());
}

}  // namespace opdock::composites
