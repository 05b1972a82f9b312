// Sampling images at points that come from data.
#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

/// The operands of `gather_sum`, whose first axis counts the taps.
struct Taps {
  Tensor indices;
  Tensor weights;
};

/// The elements around positions on an axis: two, or the nearest. Those outside it weigh nothing.
Taps taps_around(const Tensor& position, int64_t size, bool is_nearest, DType index_dtype) {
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
Taps combined(const Taps& outer, const Taps& inner, int64_t inner_size) {
  const Tensor indices = (ops::expand_dims(outer.indices, 1) * inner_size) + inner.indices;
  const Tensor weights = ops::expand_dims(outer.weights, 1) * inner.weights;
  const auto joined = [](const Tensor& pairs) {
    return ops::reshape(pairs, spliced(pairs.sizes(), 0, 2, {pairs.size(0) * pairs.size(1)}));
  };
  return {joined(indices), joined(weights)};
}

/// From a grid's coordinates to positions among the elements of an axis.
Tensor grid_position(const Tensor& coordinate, int64_t size, GridPaddingMode mode,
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

/// The coordinates of the elements of an axis, along the first of `rank` axes.
Tensor grid_line(int64_t size, int rank, bool align_corners, DType dtype) {
  const Tensor steps = (as(positions(size, 0, rank), float64) * 2) - (size - 1);
  return as(steps / std::max<int64_t>(align_corners ? size - 1 : size, 1), dtype);
}

/// The positions of `count` samples from each box's `start` to its `end`, as [boxes, count].
Tensor crop_positions(const Tensor& start, const Tensor& end, int64_t count, int64_t size,
                      CropMethod method) {
  const Tensor steps = ops::iota(count, float64);
  if (method == CropMethod::bilinear_v2) {
    const Tensor first = as(ops::trunc(start * size), float64);
    const Tensor span = ops::clamp(as(ops::trunc(end * size), float64) - first, 0);
    const Tensor offset = ((steps + 0.5) * (span + 1) / count) - 0.5;
    return ops::clamp(first + ops::clamp(offset, 0, span), 0, size - 1);
  }
  if (count == 1) {
    return (as(start, float64) + end) * (size - 1) / 2;
  }
  // The division comes last, so that rounding takes no sample on the border out of the image.
  return ((start * ((count - 1) - steps)) + (end * steps)) * (size - 1) / (count - 1);
}

}  // namespace

Tensor grid_sample(const Tensor& input, const Tensor& grid, GridSampleMode mode,
                   GridPaddingMode padding_mode, bool align_corners) {
  const Dims sizes = input.sizes();
  const int rank = sizes.size();
  require(rank == 4 || rank == 5, "input must have 4 or 5 axes, and its shape is ", sizes);
  require(grid.rank() == rank && grid.size(0) == sizes[0] && grid.size(-1) == rank - 2,
          "for an input of shape ", sizes, ", grid needs as many axes, the same batch and ",
          rank - 2, " coordinates, and its shape is ", grid.sizes());
  const int64_t pixels = product(sizes.from(2));
  require(pixels > 0, "an input of shape ", sizes, " has nothing to sample");
  const DType dtype = grid.dtype() == float64 ? float64 : widened(input.dtype());
  Taps taps;
  for (int axis = 2; axis < rank; ++axis) {
    const Tensor coordinate = as(ops::index_axis(grid, -1, rank - 1 - axis), dtype);
    const Taps own =
        taps_around(grid_position(coordinate, sizes[axis], padding_mode, align_corners),
                    sizes[axis], mode == GridSampleMode::nearest, position_dtype(pixels));
    taps = axis == 2 ? own : combined(taps, own, sizes[axis]);
  }
  const Tensor planes = widen(ops::reshape(input, {sizes[0], sizes[1], pixels}));
  return as(ops::gather_sum(planes, taps.indices, as(taps.weights, planes.dtype()), 2, 1),
            input.dtype());
}

Tensor affine_grid(const Tensor& theta, const Shape& size, bool align_corners) {
  const Dims sizes = size.sizes();
  require(sizes.size() == 4 || sizes.size() == 5, "size must have 4 or 5 entries, and is ", sizes);
  const int axes = sizes.size() - 2;
  require_shape(theta, {sizes[0], axes, axes + 1}, "theta");
  const Tensor matrices =
      ops::reshape(widen(theta), spliced(theta.sizes(), 1, 1, Dims::filled(axes, 1)));
  const Dims row =
      Dims{sizes[0]}.append(Dims::filled(axes - 1, 1)).append(Dims{sizes.back(), axes});
  Tensor grid = ops::index_axis(matrices, -1, axes);
  for (int column = 0; column < axes; ++column) {
    // Repeated along a row, the factors let a loop run over the row and not over one point.
    const Tensor factors = ops::copy(ops::broadcast_to(ops::index_axis(matrices, -1, column), row));
    const int64_t length = sizes[sizes.size() - 1 - column];
    grid = grid + (factors * grid_line(length, column + 2, align_corners, grid.dtype()));
  }
  return as(grid, theta.dtype());
}

Tensor crop_and_resize(const Tensor& image, const Tensor& boxes, const Tensor& box_indices,
                       const std::vector<int64_t>& crop_size, CropMethod method,
                       double extrapolation_value) {
  require_exact_rank(image, 4, "image");
  require_vector(box_indices, "box_indices");
  require_shape(boxes, {box_indices.size(0), 4}, "boxes");
  const Dims sizes = image.sizes();
  require(sizes[1] > 0 && sizes[2] > 0, "an image of shape ", sizes, " has nothing to sample");
  ops::require_all(ops::logical_and(box_indices >= 0, box_indices < sizes[0]),
                   text("box_indices must name one of the ", sizes[0], " images"));
  const int64_t pixels = product(sizes.slice(0, 3));
  const DType index_dtype = position_dtype(pixels);
  const Tensor images = ops::reshape(as(box_indices, index_dtype), {1, boxes.size(0), 1, 1});
  Taps taps{images, ops::ones({1, 1, 1, 1}, float32)};
  Tensor is_outside = ops::zeros({}, bool_);
  for (int axis = 1; axis <= 2; ++axis) {
    const auto side = [&](int64_t column) {
      return widen(ops::slice_axis(boxes, 1, column, column + 1));
    };
    const Tensor position = ops::expand_dims(
        crop_positions(side(axis - 1), side(axis + 1), crop_size[axis - 1], sizes[axis], method),
        3 - axis);
    const Tensor is_beyond = ops::logical_or(position<0, position> sizes[axis] - 1);
    const Taps own = taps_around(position, sizes[axis], method == CropMethod::nearest, index_dtype);
    taps = combined(taps, {own.indices, as(ops::where(is_beyond, 0, own.weights), float32)},
                    sizes[axis]);
    is_outside = ops::logical_or(is_outside, is_beyond);
  }
  const Tensor crops = ops::gather_sum(as(ops::reshape(image, {pixels, sizes[3]}), float32),
                                       taps.indices, taps.weights, 0);
  return extrapolation_value == 0
             ? crops
             : ops::where(ops::expand_dims(is_outside, 3), extrapolation_value, crops);
}

}  // namespace opdock::composites
