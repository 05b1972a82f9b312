// Losses of the difference from a target.
#include <cfloat>
#include <cmath>
#include <numbers>

#include "composites.hpp"
#include "plugins/composite/losses/terms.hpp"

namespace opdock::composites {

Tensor mse_loss(const Tensor& input, const Tensor& target, Reduction reduction) {
  return reduced(ops::square(widen(input) - target), reduction, input.dtype());
}

Tensor l1_loss(const Tensor& input, const Tensor& target, Reduction reduction) {
  return reduced(ops::abs(widen(input) - target), reduction, input.dtype());
}

Tensor huber_loss(const Tensor& input, const Tensor& target, Reduction reduction, double delta) {
  require(delta > 0, "delta must be positive, not ", delta);
  const Tensor error = ops::abs(widen(input) - target);
  const Tensor slope = ops::minimum(error, delta);
  return reduced(slope * (error - (0.5 * slope)), reduction, input.dtype());
}

Tensor smooth_l1_loss(const Tensor& input, const Tensor& target, double beta, Reduction reduction) {
  require(beta >= 0 && std::isfinite(beta), "beta must be finite and at least 0, not ", beta);
  const Tensor error = ops::abs(widen(input) - target);
  // The reciprocal of such a beta may overflow, and the curved part is negligible.
  if (beta < (input.dtype() == float64 ? DBL_MIN : FLT_MIN)) {
    return reduced(error, reduction, input.dtype());
  }
  const Tensor slope = ops::minimum(error, beta);
  return reduced(slope * (1 / beta) * (error - (0.5 * slope)), reduction, input.dtype());
}

Tensor gaussian_nll_loss(const Tensor& x, const Tensor& target, const Tensor& var, bool full,
                         double eps, Reduction reduction) {
  require(eps > 0, "eps must be positive, not ", eps);
  ops::require_all(ops::logical_not(var < 0), "var must not be negative");
  const bool lacks_last =
      var.rank() + 1 == x.rank() && var.sizes() == x.sizes().slice(0, var.rank());
  const Tensor variance = ops::maximum(widen(lacks_last ? ops::expand_dims(var, -1) : var), eps);
  const Tensor error = widen(x) - target;
  const Tensor losses = 0.5 * (ops::log(variance) + (error * (error / variance)));
  return reduced(full ? losses + (0.5 * std::log(2 * std::numbers::pi)) : losses, reduction,
                 x.dtype());
}

Tensor dist(const Tensor& input, const Tensor& other, double p) {
  require(!std::isnan(p), "p must not be NaN");
  const Dims sizes = broadcast(input.sizes(), other.sizes());
  // The operands are flattened, and not their difference, so that it fuses with the norm.
  const auto flat = [&](const Tensor& tensor) {
    return ops::reshape(ops::broadcast_to(tensor, sizes), -1);
  };
  return as(ops::norm(widen(flat(input)) - flat(other), p), input.dtype());
}

}  // namespace opdock::composites
