// Pooling to a given size. Windows are products of one span on each axis, so the axes are pooled
// one after another. A table of `cells` has [..., cell of a span, span].
#include <numeric>

#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/windows.hpp"

namespace opdock::composites {
namespace {

/// One value for each of `count` axes.
std::vector<od_value> for_each_axis(const Any& given, int count, std::string_view name) {
  const od_value value = given.value();
  if (value.tag != OD_TAG_LIST) {
    return std::vector(count, value);
  }
  require(std::cmp_equal(value.count, count), name, " must have ", count, " items, not ",
          value.count);
  return {items_of(value).begin(), items_of(value).end()};
}

/// None keeps an axis as it is.
Dims pooled_sizes(const Tensor& input, const Any& output_size, int spatial) {
  require_channels(input, spatial, "input");
  Dims sizes;
  for (const od_value& item : for_each_axis(output_size, spatial, "output_size")) {
    if (item.tag != OD_TAG_INT && item.tag != OD_TAG_NONE) {
      fail(OD_INVALID_TYPE, "output_size must be an integer, or a list of integers and nones");
    }
    const int64_t size = input.size(sizes.size() - spatial);
    require(size > 0, "input is ", input.view().sizes(), ", which has nothing to pool");
    sizes.push_back(item.tag == OD_TAG_NONE ? size : item.as.integer);
    require(sizes.back() > 0, "output_size must be positive, not ", sizes.back());
  }
  return sizes;
}

/// Span i runs from floor(i * size / count) to before ceil((i + 1) * size / count).
struct Spans {
  Spans(int64_t size, int64_t count) {
    require(count < INT64_MAX / 2 / size, "output_size is too large");
    const Tensor scaled = ops::iota(count) * size;
    const Tensor starts = ops::floor_divide(scaled, count);
    const Tensor lasts = ops::floor_divide(scaled + (size - 1), count);
    const int64_t longest = ((size + count - std::gcd(size, count) - 1) / count) + 1;
    const Tensor unclamped = starts + ops::expand_dims(ops::iota(longest), 1);
    cells = ops::minimum(unclamped, lasts);
    is_own = unclamped <= lasts;
    lengths = lasts - starts + 1;
  }

  Tensor cells;  // A short span repeats its last cell.
  Tensor is_own;
  Tensor lengths;
};

/// Shaped to broadcast against a tensor in which `trailing` axes follow those of the table.
Tensor before_axes(const Tensor& table, int64_t trailing) {
  return ops::reshape(table, table.sizes().append(Dims::filled(trailing, 1)));
}

/// The axis becomes the table's last two. Its other axes are the input's first.
Tensor take_cells(const Tensor& input, const Tensor& cells, int axis) {
  return ops::gather(input, cells, axis, cells.rank() - 2);
}

/// If windows of one size tile the input, `pool` serves.
std::optional<std::tuple<Tensor, Tensor>> tiled(const Tensor& input, const Dims& sizes,
                                                PoolMode mode, bool return_indices) {
  Dims window;
  for (const int64_t count : sizes) {
    const int64_t size = input.size(window.size() - sizes.size());
    if (size % count != 0 || input.rank() != sizes.size() + 2) {
      return std::nullopt;
    }
    window.push_back(size / count);
  }
  if (product(sizes) == 1 && !return_indices) {
    const auto operation = mode == PoolMode::max ? ReduceOperation::max : ReduceOperation::mean;
    return {{ops::reduce(input, operation, Dims::range(2, input.rank()), true), {}}};
  }
  return ops::pool(input, mode, window, window, 0, 0, 1, false, false, 0, return_indices);
}

/// The last axes, of which those that shrink come first, so that nothing outgrows both the input
/// and the result.
Dims pooling_order(const Tensor& input, const Dims& sizes) {
  const int first = input.rank() - sizes.size();
  Dims axes = Dims::range(first, input.rank());
  std::ranges::stable_partition(
      axes, [&](int64_t axis) { return sizes[axis - first] <= input.size(axis); });
  return axes;
}

Tensor adaptive_mean(const Tensor& input, const Any& output_size, int spatial) {
  const Dims sizes = pooled_sizes(input, output_size, spatial);
  if (const auto whole = tiled(input, sizes, PoolMode::mean, false)) {
    return std::get<0>(*whole);
  }
  Tensor means = input;
  for (const int64_t axis : pooling_order(input, sizes)) {
    const int64_t back = input.rank() - axis;
    const Spans spans(input.size(axis), sizes[spatial - back]);
    const Tensor cells = widen(take_cells(means, spans.cells, axis));
    means = ops::sum(ops::where(before_axes(spans.is_own, back - 1), cells, 0), axis) /
            before_axes(spans.lengths, back - 1);
  }
  return as(means, input.dtype());
}

/// With a table for each of the last axes.
std::tuple<Tensor, Tensor> maxima_of_cells(const Tensor& input, const std::vector<Tensor>& tables,
                                           bool return_indices) {
  const int first = input.rank() - std::ssize(tables);
  const Dims plane = input.sizes().from(first);
  const Dims sizes =
      tables | std::views::transform([](const Tensor& each) { return each.size(-1); });
  Tensor values = input;
  Tensor places;
  if (return_indices) {
    places = ops::broadcast_to(ops::reshape(ops::iota(product(plane)), plane), input.sizes());
  }
  for (const int64_t axis : pooling_order(input, sizes)) {
    const Tensor cells = take_cells(values, tables[axis - first], axis);
    values = ops::amax(cells, axis);
    if (places) {
      // Of equal maxima, the first in row-major order wins.
      const Tensor wins =
          ops::logical_or(ops::equal(cells, ops::expand_dims(values, axis)), ops::isnan(cells));
      places = ops::amin(
          ops::where(wins, take_cells(places, tables[axis - first], axis), INT64_MAX), axis);
    }
  }
  return {values, places};
}

std::tuple<Tensor, Tensor> adaptive_maxima(const Tensor& input, const Any& output_size, int spatial,
                                           bool return_indices) {
  const Dims sizes = pooled_sizes(input, output_size, spatial);
  if (const auto whole = tiled(input, sizes, PoolMode::max, return_indices)) {
    return *whole;
  }
  std::vector<Tensor> tables(spatial);
  for (int axis = 0; axis < spatial; ++axis) {
    tables[axis] = Spans(input.size(axis - spatial), sizes[axis]).cells;
  }
  return maxima_of_cells(input, tables, return_indices);
}

Dims sizes_by_ratio(const Tensor& input, const Any& output_ratio) {
  require_channels(input, 3, "input");
  Dims sizes;
  for (const od_value& item : for_each_axis(output_ratio, 3, "output_ratio")) {
    require(item.tag == OD_TAG_FLOAT && real_of(item) > 0 && real_of(item) < 1,
            "without output_size, output_ratio must be between 0 and 1");
    sizes.push_back(static_cast<double>(input.size(sizes.size() - 3)) * real_of(item));
    require(sizes.back() > 0, "output_ratio leaves nothing of shape ", input.view().sizes());
  }
  return sizes;
}

/// Graham's pseudo-random spans. `shifts` has a last axis of size 1.
Tensor fractional_cells(const Tensor& shifts, int64_t size, int64_t window, int64_t count) {
  require(window <= size - count + 1, count, " windows of ", window, " do not fit an axis of ",
          size);
  const double step =
      static_cast<double>(size - window) / static_cast<double>(std::max<int64_t>(count - 1, 1));
  const Tensor order = ops::iota(count);
  const Tensor spread = ops::floor((order + shifts) * step) - ops::floor(shifts * step);
  const Tensor starts = ops::where(order < count - 1, as(spread, int64), size - window);
  return ops::expand_dims(starts, -2) + ops::expand_dims(ops::iota(window), 1);
}

}  // namespace

Tensor adaptive_avg_pool1d(const Tensor& input, const Any& output_size) {
  return adaptive_mean(input, output_size, 1);
}

Tensor adaptive_avg_pool2d(const Tensor& input, const Any& output_size) {
  return adaptive_mean(input, output_size, 2);
}

Tensor adaptive_avg_pool3d(const Tensor& input, const Any& output_size) {
  return adaptive_mean(input, output_size, 3);
}

Tensor adaptive_max_pool1d(const Tensor& input, const Any& output_size) {
  return std::get<0>(adaptive_maxima(input, output_size, 1, false));
}

std::tuple<Tensor, Tensor> adaptive_max_pool2d(const Tensor& input, const Any& output_size,
                                               bool return_indices) {
  return adaptive_maxima(input, output_size, 2, return_indices);
}

std::tuple<Tensor, Tensor> fractional_max_pool3d(const Tensor& input,
                                                 const std::vector<int64_t>& kernel_size,
                                                 const Any& output_size, const Any& output_ratio,
                                                 bool return_indices,
                                                 const Tensor& _random_samples) {
  const Dims sizes = output_size.value().tag == OD_TAG_NONE ? sizes_by_ratio(input, output_ratio)
                                                            : pooled_sizes(input, output_size, 3);
  const Dims each = input.sizes().slice(0, input.rank() - 3).append(Dims{3});
  Tensor samples =
      _random_samples ? as(_random_samples, float64) : ops::random_uniform(each, float64);
  if (_random_samples) {
    ops::require_all(ops::logical_and(samples >= 0, samples < 1),
                     "_random_samples must be from 0 to below 1");
    require(samples.rank() >= 2 &&
                samples.sizes().from(samples.rank() - 2) == each.from(each.size() - 2),
            "_random_samples must have shape ", each, ", not ", samples.sizes());
    const bool is_batch_of_one = each.size() == 2 && samples.rank() == 3 && samples.size(0) == 1;
    samples = ops::broadcast_to(is_batch_of_one ? ops::squeeze(samples, 0) : samples, each);
  }
  std::vector<Tensor> tables(3);
  for (int axis = 0; axis < 3; ++axis) {
    tables[axis] = fractional_cells(ops::slice_axis(samples, -1, axis, axis + 1),
                                    input.size(axis - 3), kernel_size[axis], sizes[axis]);
  }
  return maxima_of_cells(input, tables, return_indices);
}

}  // namespace opdock::composites
