#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

Tensor earlier(const Tensor& input, int64_t axis) { return ops::slice_axis(input, axis, 0, -1); }
Tensor later(const Tensor& input, int64_t axis) { return ops::slice_axis(input, axis, 1); }

}  // namespace

Tensor diff(const Tensor& x, int64_t n, int64_t axis, const Tensor& prepend, const Tensor& append) {
  require_rank(x, 1, "x");
  std::vector<Tensor> parts{prepend, x, append};
  std::erase_if(parts, [](const Tensor& part) { return !part; });
  Tensor result = parts.size() > 1 || n == 0 ? ops::cat(parts, axis) : x;
  for (int64_t round = 0; round < n && result.size(axis) > 0; ++round) {
    result = x.dtype() == bool_ ? ops::ne(later(result, axis), earlier(result, axis))
                                : later(result, axis) - earlier(result, axis);
  }
  return result;
}

Tensor trapz(const Tensor& y, const Tensor& x, double dx, int64_t dim) {
  require_rank(y, 1, "y");
  const int64_t axis = dim - y.rank();
  const Tensor doubled = widen(earlier(y, axis)) + widen(later(y, axis));
  if (!x) {
    return as(ops::sum(doubled, axis) * (dx / 2), y.dtype());
  }
  const Tensor places =
      x.rank() == 1 ? ops::reshape(x, Dims{-1}.append(Dims::filled(-axis - 1, 1))) : x;
  require(places.rank() >= -axis && places.size(axis) == y.size(axis), "x is ", x.sizes(),
          ", and must have a place for each of the ", y.size(axis), " values along axis ", dim);
  const Tensor widths = widen(later(places, axis)) - widen(earlier(places, axis));
  return as(ops::sum(doubled * widths, axis) / 2, y.dtype());
}

}  // namespace opdock::composites
