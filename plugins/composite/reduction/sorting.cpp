#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/limits.hpp"
#include "plugins/composite/reduction/slices.hpp"

namespace opdock::composites {
namespace {

/// The list as a vector that is compared exactly with integers, and as their dtype holds it with
/// floats.
Tensor boundary_vector(const Any& boundaries, DType dtype) {
  const od_value list = boundaries.value();
  const auto items = items_of(list);
  const auto is_real = [](const od_value& item) {
    return is_scalar(item) && item.tag != OD_TAG_COMPLEX;
  };
  if (list.tag != OD_TAG_LIST || !std::ranges::all_of(items, is_real)) {
    fail(OD_INVALID_TYPE, "boundaries must be a list of real numbers");
  }
  require(std::ranges::is_sorted(items, {}, real_of), "boundaries must be in ascending order");
  if (is_signed(dtype) &&
      std::ranges::all_of(items, [](const od_value& item) { return item.tag <= OD_TAG_INT; })) {
    return Tensor::from(integers_of(list), {list.count});
  }
  return as(Tensor::from(items | std::views::transform(real_of), {list.count}),
            is_floating(dtype) ? dtype : float64);
}

}  // namespace

std::tuple<Tensor, Tensor> sort(const Tensor& input_x, int64_t axis, bool descending) {
  const auto [values, indices] = ops::stable_sort(input_x, axis, descending);
  return {values, narrow_indices(indices, length_of(input_x, axis))};
}

Tensor argsort(const Tensor& input, int64_t axis, bool descending) {
  return std::get<1>(sort(input, axis, descending));
}

Tensor msort(const Tensor& input) { return std::get<0>(ops::stable_sort(input, 0)); }

std::tuple<Tensor, Tensor> sorted_part(const Tensor& input, int64_t axis, int64_t first,
                                       int64_t count, bool descending) {
  const int64_t length = length_of(input, axis);
  require(length == kUnknown || count <= length - first, "cannot take ", count,
          " elements after the first ", first, " of ", length);
  require(input.rank() > 0 || count == 1, "a 0-d tensor has no part but itself");
  const auto [values, indices] = ops::stable_sort(input, axis, descending);
  const auto part = [&](const Tensor& whole) {
    return input.rank() == 0 ? whole
                             : ops::copy(ops::slice_axis(whole, axis, first, first + count));
  };
  return {part(values), part(indices)};
}

std::tuple<Tensor, Tensor> topk(const Tensor& input, int64_t k, std::optional<int64_t> dim,
                                bool largest, bool /*sorted*/) {
  const int64_t length = length_of(input, dim.value_or(-1));
  require(length == kUnknown || k <= length, "k is ", k, ", and the axis has ", length,
          " elements");
  const auto [values, indices] = ops::sorted_part(input, dim.value_or(-1), 0, k, largest);
  return {values, narrow_indices(indices, length)};
}

Tensor intopk(const Tensor& x1, const Tensor& x2, int64_t k) {
  require(x1.rank() == 2, "x1 must be a matrix, and its shape is ", x1.view().sizes());
  require_shape(x2, {x1.size(0)}, "x2");
  const Tensor is_in_range = ops::logical_and(x2 >= 0, x2 < x1.size(1));
  if (x1.size(1) == 0) {
    return is_in_range;
  }
  const Tensor scores = ops::gather(x1, ops::where(is_in_range, x2, 0), 1, 1);
  const Tensor better = ops::sum(x1 > ops::expand_dims(scores, 1), 1);
  return ops::logical_and(ops::logical_and(is_in_range, ops::isfinite(scores)), better < k);
}

Tensor searchsorted(const Tensor& sorted_sequence, const Operand& values, bool out_int32,
                    bool right, std::optional<Side> side, const Tensor& sorter) {
  require(!right || side != Side::left, "side is \"left\", and right is true");
  require_rank(sorted_sequence, 1, "sorted_sequence");
  if (sorter) {
    require_shape(sorter, sorted_sequence.sizes(), "sorter");
  }
  const Tensor sought =
      values.tensor() ? values.tensor() : single_value(values, sorted_sequence.dtype(), "values");
  const Tensor places = ops::search_sorted(
      sorter ? ops::gather_elements(sorted_sequence, -1, sorter) : sorted_sequence, sought,
      right || side == Side::right);
  return out_int32 ? narrow_indices(places, sorted_sequence.size(-1) + 1) : places;
}

Tensor bucketize(const Tensor& input, const Any& boundaries, bool right) {
  return ops::cast(ops::search_sorted(boundary_vector(boundaries, input.dtype()), input, right),
                   int32);
}

}  // namespace opdock::composites
