// Sampling images at points that come from data.
#include "composites.hpp"
#include "plugins/composite/image/taps.hpp"

namespace opdock::composites {
namespace {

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
  require(input.rank() == 4 || input.rank() == 5, "input must have 4 or 5 axes, and its shape is ",
          input.view().sizes());
  return sample_grid(input, grid, [&](const Tensor& coordinate, int64_t size, DType index_dtype) {
    return taps_around(grid_position(coordinate, size, padding_mode, align_corners), size,
                       mode == GridSampleMode::nearest, index_dtype);
  });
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
