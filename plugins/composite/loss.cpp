#include "composites.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

Tensor reduce(const Tensor& losses, Reduction reduction) {
  if (reduction == Reduction::none) {
    return losses;
  }
  return reduction == Reduction::mean ? ops::mean(losses) : ops::sum(losses);
}

}  // namespace

Tensor mse_loss(const Tensor& input, const Tensor& target, Reduction reduction) {
  return as(reduce(ops::square(widen(input) - target), reduction), input.dtype());
}

}  // namespace opdock::composites
