#include <cmath>

#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/losses/log_softmax.hpp"

namespace opdock::composites {
namespace {

std::pair<Tensor, Tensor> halves_of(const Tensor& input, int64_t axis) {
  require_rank(input, 1, "the input");
  const int64_t size = input.size(axis);
  require(size % 2 == 0, "axis ", axis, " has the odd size ", size, ", so it has no halves");
  return {widen(ops::slice_axis(input, axis, 0, size / 2)),
          widen(ops::slice_axis(input, axis, size / 2))};
}

}  // namespace

Tensor glu(const Tensor& x, int64_t axis) {
  const auto [values, gates] = halves_of(x, axis);
  return as(values * ops::sigmoid(gates), x.dtype());
}

Tensor swiglu(const Tensor& input, int64_t dim) {
  const auto [gates, values] = halves_of(input, dim);
  return as(ops::silu(gates) * values, input.dtype());
}

Tensor prelu(const Tensor& input, const Tensor& weight) {
  const int64_t count = as_vector(weight, "weight").size(0);
  if (count == 1) {
    return ops::leaky_relu(input, ops::reshape(weight, {}));
  }
  require(input.rank() >= 2 && input.size(1) == count, "weight has ", count,
          " slopes, and must have one, or one for each place along axis 1 of ",
          input.view().sizes());
  return ops::leaky_relu(
      input, ops::reshape(weight, Dims{count}.append(Dims::filled(input.rank() - 2, 1))));
}

Tensor rrelu(const Tensor& input, double lower, double upper) {
  require(lower <= upper && std::isfinite(upper - lower),
          "lower and upper must be finite and in order, not ", lower, " and ", upper);
  const Tensor drawn = ops::random_uniform(input.sizes(), widened(input.dtype()));
  return as(ops::leaky_relu(widen(input), (drawn * (upper - lower)) + lower), input.dtype());
}

Tensor log_softmax(const Tensor& logits, int64_t axis) {
  return as(LogSoftmax(logits, axis)(logits), logits.dtype());
}

Tensor softmin(const Tensor& x, const std::vector<int64_t>& axis, std::optional<DType> dtype) {
  const DType result = dtype.value_or(x.dtype());
  if (!is_floating(result)) {
    fail(OD_INVALID_TYPE, "x is ", result, ": pass a float tensor, or a float dtype");
  }
  return ops::softmax(-as(x, result), axis.front());
}

Tensor gumbel_softmax(const Tensor& logits, double tau, bool hard, int64_t dim) {
  require(tau > 0, "tau must be positive, not ", tau);
  const Tensor drawn = ops::random_uniform(logits.sizes(), widened(logits.dtype()));
  // A draw of 0 would rule its class out, even if no other is possible.
  const Tensor noisy = widen(logits) - ops::log(-ops::log(ops::maximum(drawn, 0x1p-54)));
  if (logits.count() == 0 || logits.rank() == 0) {
    return as(ops::softmax(noisy, dim), logits.dtype());
  }
  const Tensor peak = ops::amax(noisy, dim, true);
  if (!hard) {
    // Without the shift, a low temperature would overflow.
    return as(ops::softmax((noisy - peak) / tau, dim), logits.dtype());
  }
  const Tensor is_chosen = ops::equal(ops::arg_reduce(noisy, Extreme::max, dim, true),
                                      positions(logits.size(dim), dim, logits.rank()));
  return as(ops::where(ops::isnan(peak), peak, as(is_chosen, peak.dtype())), logits.dtype());
}

}  // namespace opdock::composites
