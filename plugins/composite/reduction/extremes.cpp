// Extremes and medians, with their indices.
#include "composites.hpp"
#include "plugins/composite/limits.hpp"
#include "plugins/composite/reduction/slices.hpp"

namespace opdock::composites {
namespace {

Tensor find_extreme(const Tensor& input, Extreme extreme, std::optional<int64_t> axis,
                    bool keep_dims) {
  if (axis) {
    return ops::arg_reduce(input, extreme, *axis, keep_dims);
  }
  const Tensor index = ops::arg_reduce(ops::reshape(input, -1), extreme, 0);
  return keep_dims ? ops::reshape(index, Dims::filled(input.rank(), 1)) : index;
}

/// `indices` has kept the axis.
std::tuple<Tensor, Tensor> with_elements(const Tensor& input, const Tensor& indices, int64_t axis,
                                         bool keep_dims) {
  return {shaped(ops::gather_elements(input, axis, indices), {axis}, keep_dims),
          shaped(indices, {axis}, keep_dims)};
}

std::tuple<Tensor, Tensor> extreme_with_index(Extreme extreme, Tensor input,
                                              std::optional<int64_t> axis, bool keep_dims,
                                              const Scalar& initial, const Tensor& where) {
  require(initial || !where, "where needs initial, for the slices in which it selects nothing");
  if (initial) {
    const Dims axes = axis && input.rank() > 0 ? Dims{*axis} : Dims::range(0, input.rank());
    if (reduced_count(input, axes) == 0) {
      const Dims sizes = reduced_sizes(input, axes, keep_dims);
      return {ops::full(sizes, initial, input.dtype()), ops::zeros(sizes, int64)};
    }
    const Tensor start = ops::full({}, initial, input.dtype());
    input = where ? ops::where(ops::broadcast_to(where, input.sizes()), input, start) : input;
    input = extreme == Extreme::max ? ops::maximum(input, start) : ops::minimum(input, start);
  }
  if (axis) {
    return with_elements(input, ops::arg_reduce(input, extreme, *axis, true), *axis, keep_dims);
  }
  const Tensor index = find_extreme(input, extreme, axis, keep_dims);
  return {ops::gather(ops::reshape(input, -1), index, 0), index};
}

int64_t median_length(const Tensor& input, int64_t axis) {
  const int64_t length = input.rank() == 0 ? 1 : input.size(axis);
  require(length > 0, "axis ", axis, " of shape ", input.sizes(), " is empty, so it has no median");
  return length;
}

}  // namespace

Tensor argmax(const Tensor& input, std::optional<int64_t> dim, bool keepdim) {
  return find_extreme(input, Extreme::max, dim, keepdim);
}

Tensor argmin(const Tensor& input, std::optional<int64_t> axis, bool keepdims) {
  return narrow_indices(find_extreme(input, Extreme::min, axis, keepdims),
                        axis ? length_of(input, *axis) : input.view().count());
}

std::tuple<Tensor, Tensor> max(const Tensor& input, std::optional<int64_t> axis, bool keepdims,
                               const Scalar& initial, const Tensor& where) {
  return extreme_with_index(Extreme::max, input, axis, keepdims, initial, where);
}

std::tuple<Tensor, Tensor> min(const Tensor& input, std::optional<int64_t> axis, bool keepdims,
                               const Scalar& initial, const Tensor& where) {
  return extreme_with_index(Extreme::min, input, axis, keepdims, initial, where);
}

std::tuple<Tensor, Tensor> aminmax(const Tensor& input, const Dims& axis, bool keepdims) {
  return {ops::amin(input, axis, keepdims), ops::amax(input, axis, keepdims)};
}

std::tuple<Tensor, Tensor> median(const Tensor& input, int64_t axis, bool keepdims) {
  Tensor indices =
      std::get<1>(ops::sorted_part(input, axis, (median_length(input, axis) - 1) / 2, 1));
  if (is_floating(input.dtype())) {
    const Tensor largest = ops::arg_reduce(input, Extreme::max, axis, true);
    indices = ops::where(ops::isnan(ops::gather_elements(input, axis, largest)), largest, indices);
  }
  return with_elements(input, indices, axis, keepdims);
}

std::tuple<Tensor, Tensor> nanmedian(const Tensor& input, int64_t axis, bool keepdims) {
  if (!is_floating(input.dtype())) {
    return median(input, axis, keepdims);
  }
  // NaN sorts last, so the median is in the first half.
  const Tensor order =
      std::get<1>(ops::sorted_part(input, axis, 0, (median_length(input, axis) + 1) / 2));
  const Tensor last = ops::maximum(ops::sum(ops::equal(input, input), axis, true) - 1, 0);
  return with_elements(input, ops::gather_elements(order, axis, ops::floor_divide(last, 2)), axis,
                       keepdims);
}

}  // namespace opdock::composites
