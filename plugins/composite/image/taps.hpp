// The elements that make up a sample at a point that comes from data.
#pragma once

#include "opdock/operators.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

/// The operands of `gather_sum`, whose first axis counts the taps.
struct Taps {
  Tensor indices;
  Tensor weights;
};

/// The elements around positions on an axis: two, or the nearest. Those outside it weigh nothing.
inline Taps taps_around(const Tensor& position, int64_t size, bool is_nearest, DType index_dtype) {
  const Tensor points = ops::expand_dims(position, 0);
  const Tensor place =
      is_nearest ? ops::trunc(points + ops::copysign(ops::full({}, 0.5, points.dtype()), points))
                 : ops::floor(points) + as(positions(2, 0, points.rank()), points.dtype());
  // Either way, NaN weighs NaN.
  const Tensor weight = 1 - ops::abs((is_nearest ? place : points) - place);
  return {ops::clamp(ops::cast(place, index_dtype), 0, size - 1),
          ops::where(ops::logical_or(place<0, place> size - 1), 0, weight)};
}

/// The taps of two axes, as those of one that holds both in row-major order.
inline Taps combined(const Taps& outer, const Taps& inner, int64_t inner_size) {
  const Tensor indices = (ops::expand_dims(outer.indices, 1) * inner_size) + inner.indices;
  const Tensor weights = ops::expand_dims(outer.weights, 1) * inner.weights;
  const auto joined = [](const Tensor& pairs) {
    return ops::reshape(pairs, spliced(pairs.sizes(), 0, 2, {pairs.size(0) * pairs.size(1)}));
  };
  return {joined(indices), joined(weights)};
}

/// From a grid's coordinates to positions among the elements of an axis.
inline Tensor grid_position(const Tensor& coordinate, int64_t size, GridPaddingMode mode,
                            bool align_corners) {
  Tensor from_start = coordinate + 1;
  if (mode == GridPaddingMode::reflection) {
    from_start = ops::abs(from_start - (ops::round(from_start * 0.25) * 4));
  }
  const auto length = static_cast<double>(size);
  const Tensor position =
      align_corners ? from_start * ((length - 1) / 2) : (from_start * (length / 2)) - 0.5;
  return mode == GridPaddingMode::zeros ? position : ops::clamp(position, 0, length - 1);
}

/// `taps_at(coordinate, size, index_dtype)` gives the taps along one axis.
template <class TapsAt>
Tensor sample_grid(const Tensor& input, const Tensor& grid, const TapsAt& taps_at) {
  const Dims sizes = input.sizes();
  const int rank = sizes.size();
  require(grid.rank() == rank && grid.size(0) == sizes[0] && grid.size(-1) == rank - 2,
          "for an input of shape ", sizes, ", grid needs as many axes, the same batch and ",
          rank - 2, " coordinates, and its shape is ", grid.sizes());
  const int64_t pixels = product(sizes.from(2));
  require(pixels > 0, "an input of shape ", sizes, " has nothing to sample");
  const DType dtype = grid.dtype() == float64 ? float64 : widened(input.dtype());
  Taps taps;
  for (int axis = 2; axis < rank; ++axis) {
    const Tensor coordinate = as(ops::index_axis(grid, -1, rank - 1 - axis), dtype);
    const Taps own = taps_at(coordinate, sizes[axis], position_dtype(pixels));
    taps = axis == 2 ? own : combined(taps, own, sizes[axis]);
  }
  const Tensor planes = widen(ops::reshape(input, {sizes[0], sizes[1], pixels}));
  return as(ops::gather_sum(planes, taps.indices, as(taps.weights, planes.dtype()), 2, 1),
            input.dtype());
}

}  // namespace opdock::composites
