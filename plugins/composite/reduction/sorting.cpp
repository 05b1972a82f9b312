#include <cmath>

#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/limits.hpp"
#include "plugins/composite/lists.hpp"
#include "plugins/composite/reduction/slices.hpp"

namespace opdock::composites {
namespace {

/// A long double holds every double and every integer of 64 bits.
long double exact_value(const od_value& number) {
  if (number.tag == OD_TAG_FLOAT) {
    return real_of(number);
  }
  return number.tag == OD_TAG_UINT
             ? static_cast<long double>(static_cast<uint64_t>(number.as.integer))
             : static_cast<long double>(number.as.integer);
}

/// Integers are compared exactly: each boundary is rounded in the way that keeps their order.
template <class Integer>
Tensor bucketize_integers(const Tensor& input, const std::vector<long double>& boundaries,
                          bool right) {
  std::vector<Integer> within;
  int64_t below = 0;
  for (const long double boundary : boundaries) {
    const long double whole = right ? std::ceil(boundary) : std::floor(boundary);
    if (whole < std::numeric_limits<Integer>::min()) {
      ++below;
    } else if (whole <= std::numeric_limits<Integer>::max()) {
      within.push_back(static_cast<Integer>(whole));
    }
  }
  return ops::search_sorted(Tensor::from(within, {std::ssize(within)}), input, right) + below;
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
  Tensor is_in_range = ops::logical_and(x2 >= 0, x2 < x1.size(1));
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
  const od_value list = boundaries.value();
  const auto items = reals_in(list, "boundaries");
  std::vector<long double> exact(items.size());
  std::ranges::transform(items, exact.begin(), exact_value);
  const auto is_nan = [](long double each) { return std::isnan(each); };
  require(std::ranges::none_of(exact, is_nan) && std::ranges::is_sorted(exact),
          "boundaries must be in ascending order, without NaN");
  if (is_integer(input.dtype())) {
    return ops::cast(input.dtype() == uint64 ? bucketize_integers<uint64_t>(input, exact, right)
                                             : bucketize_integers<int64_t>(input, exact, right),
                     int32);
  }
  // Floats meet the boundaries as their own dtype holds them.
  const Tensor rounded =
      as(Tensor::from(items | std::views::transform(real_of), {list.count}), input.dtype());
  return ops::cast(ops::search_sorted(rounded, input, right), int32);
}

}  // namespace opdock::composites
