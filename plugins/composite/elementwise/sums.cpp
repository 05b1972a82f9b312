#include <numbers>

#include "composites.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

Tensor addn(const std::vector<Tensor>& x) {
  const Tensor& first = x.front();
  Tensor total = widen(first);
  for (const Tensor& term : std::span(x).subspan(1)) {
    require(term.sizes() == first.sizes(), "the tensors must have one shape, not ", first.sizes(),
            " and ", term.sizes());
    total = total + term;
  }
  const auto is_alike = [&](const Tensor& term) { return term.dtype() == first.dtype(); };
  return std::ranges::all_of(x, is_alike) ? as(total, first.dtype()) : total;
}

Tensor accumulate_n(const std::vector<Tensor>& x) { return ops::addn(x); }

Tensor mvlgamma(const Tensor& input, int64_t p) {
  const Tensor wide = widen(input);
  const auto dimension = static_cast<double>(p);
  const double bound = (dimension - 1) / 2;
  ops::require_all(ops::logical_not(wide <= bound),
                   text("each element must be above (p - 1) / 2, which is ", bound));
  Dims sizes{p};
  std::fill_n(std::back_inserter(sizes), input.rank(), 1);
  const Tensor offsets = ops::reshape(ops::iota(p, wide.dtype()) * 0.5, sizes);
  const double constant = dimension * bound / 2 * std::log(std::numbers::pi);
  return as(ops::sum(ops::lgamma(wide - offsets), 0) + constant, input.dtype());
}

}  // namespace opdock::composites
