#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/limits.hpp"
#include "plugins/composite/reduction/slices.hpp"

namespace opdock::composites {
namespace {

Tensor accumulate(const Tensor& input, ScanOperation operation, int64_t axis,
                  std::optional<DType> dtype) {
  return ops::scan(as(input, dtype.value_or(input.dtype() == bool_ ? int64 : input.dtype())),
                   operation, axis);
}

/// The running extreme is attained anew wherever it equals the element, or that is NaN.
std::tuple<Tensor, Tensor> running_extreme(const Tensor& input, ScanOperation operation,
                                           int64_t axis) {
  const Tensor values = ops::scan(input, operation, axis);
  const Tensor places =
      input.rank() == 0 ? ops::zeros({}, int32) : positions(input.size(axis), axis, input.rank());
  const Tensor attains = ops::logical_or(ops::equal(input, values), ops::isnan(input));
  return {values, ops::scan(ops::where(attains, places, 0), ScanOperation::max, axis)};
}

}  // namespace

Tensor cumsum(const Tensor& x, int64_t axis, std::optional<DType> dtype) {
  return accumulate(x, ScanOperation::sum, axis, dtype);
}

Tensor cumprod(const Tensor& input, int64_t dim, std::optional<DType> dtype) {
  return accumulate(input, ScanOperation::prod, dim, dtype);
}

std::tuple<Tensor, Tensor> cummax(const Tensor& input, int64_t axis) {
  const auto [values, indices] = running_extreme(input, ScanOperation::max, axis);
  return {values, as(indices, int64)};
}

std::tuple<Tensor, Tensor> cummin(const Tensor& input, int64_t axis) {
  const auto [values, indices] = running_extreme(input, ScanOperation::min, axis);
  return {values,
          indices.dtype() == int32 ? indices : narrow_indices(indices, length_of(input, axis))};
}

// The sum is kept relative to the largest element so far, and decays when that grows.
Tensor logcumsumexp(const Tensor& input, int64_t axis) {
  if (input.rank() == 0) {
    return ops::copy(input);
  }
  const Tensor values = widen(input);
  const Tensor peaks = ops::scan(values, ScanOperation::max, axis);
  const Tensor former =
      ops::cat({ops::slice_axis(peaks, axis, 0, 1), ops::slice_axis(peaks, axis, 0, -1)}, axis);
  // Equal infinities have no difference, and count as equal numbers do.
  const auto relative = [&](const Tensor& each) {
    return ops::exp(ops::where(ops::equal(each, peaks), 0, each - peaks));
  };
  return as(
      peaks + ops::log(ops::scan(relative(values), ScanOperation::sum, axis, relative(former))),
      input.dtype());
}

}  // namespace opdock::composites
