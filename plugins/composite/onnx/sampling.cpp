#include "composites.hpp"
#include "plugins/composite/image/taps.hpp"

namespace opdock::composites {
namespace {

/// Keys's kernel with a slope of -0.75. Elements outside the axis weigh nothing.
Taps cubic_taps(const Tensor& position, int64_t size, DType index_dtype) {
  const Tensor points = ops::expand_dims(position, 0);
  const Tensor place = ops::floor(points) + as(positions(4, 0, points.rank()) - 1, points.dtype());
  const Tensor distance = ops::abs(points - place);
  const Tensor weight =
      (distance - 1) * ops::where(distance <= 1, (((1.25 * distance) - 1) * distance) - 1,
                                  -0.75 * ops::square(distance - 2));
  const Tensor is_outside = ops::logical_or(ops::less(place, 0), place >= size);
  return {ops::clamp(ops::cast(place, index_dtype), 0, size - 1),
          ops::where(is_outside, 0, weight)};
}

}  // namespace

Tensor onnx_grid_sample(const Tensor& input, const Tensor& grid, OnnxFilter filter,
                        GridPaddingMode padding, bool align_corners) {
  require_rank(input, 3, "input");
  require(filter != OnnxFilter::cubic || padding == GridPaddingMode::zeros,
          "the cubic filter is padded only with zeros");
  return sample_grid(input, grid, [&](const Tensor& coordinate, int64_t size, DType index_dtype) {
    const Tensor position = grid_position(coordinate, size, padding, align_corners);
    if (filter == OnnxFilter::cubic) {
      return cubic_taps(position, size, index_dtype);
    }
    const bool is_nearest = filter == OnnxFilter::nearest;
    return taps_around(is_nearest ? ops::round(position) : position, size, is_nearest, index_dtype);
  });
}

}  // namespace opdock::composites
