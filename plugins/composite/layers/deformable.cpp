#include "composites.hpp"
#include "plugins/composite/layers/channels.hpp"

namespace opdock::composites {
namespace {

/// `planes` is [batch, groups, channels, height * width], and the coordinates are [batch, groups,
/// points]. All that lies outside the image is zero, and a NaN coordinate gives NaN.
Tensor sample_bilinearly(const Tensor& planes, const Dims& image, const Tensor& row,
                         const Tensor& column) {
  const Tensor distance = ops::abs(row) + ops::abs(column);
  const Tensor outside = ops::expand_dims(ops::where(ops::isnan(distance), distance, 0), 2);
  Tensor total;
  for (const int corner : {0, 1, 2, 3}) {
    const Tensor top = ops::floor(row) + (corner / 2);
    const Tensor left = ops::floor(column) + (corner % 2);
    const Tensor is_inside = ops::logical_and(ops::logical_and(top >= 0, top < image[0]),
                                              ops::logical_and(left >= 0, left < image[1]));
    const Tensor place = ops::where(is_inside, (as(top, int64) * image[1]) + as(left, int64), 0);
    const Tensor share = (1 - ops::abs(row - top)) * (1 - ops::abs(column - left));
    const Tensor term =
        ops::where(ops::expand_dims(is_inside, 2),
                   ops::gather(planes, place, 3, 2) * ops::expand_dims(share, 2), outside);
    total = total ? total + term : term;
  }
  return total;
}

}  // namespace

Tensor deformable_conv2d(const Tensor& x, const Tensor& weight, const Tensor& offsets,
                         const std::vector<int64_t>& kernel_size,
                         const std::vector<int64_t>& strides, const std::vector<int64_t>& padding,
                         const Tensor& bias, const std::vector<int64_t>& dilations, int64_t groups,
                         int64_t deformable_groups, bool modulated) {
  require_exact_rank(x, 4, "x");
  require_exact_rank(weight, 4, "weight");
  require(product({strides[0], strides[1], dilations[0], dilations[1]}) == 1,
          "strides and dilations must start with 1, 1");
  const int64_t batch = x.size(0);
  const int64_t channels = x.size(1);
  const int64_t filters = weight.size(0);
  require(channels % groups == 0 && filters % groups == 0 && channels % deformable_groups == 0,
          "groups and deformable_groups must divide the ", channels,
          " channels, and groups also the ", filters, " filters");
  require_shape(weight, Dims{filters, channels / groups}.append(Dims(kernel_size)), "weight");
  const Dims image = x.sizes().from(2);
  require(product(image) > 0, "x is ", x.sizes(), ", which has no pixel");

  // Each tap's coordinate without its offset, as [tap, output] along each axis.
  std::array<Tensor, 2> grids;
  for (const size_t axis : {0, 1}) {
    const int64_t before = padding[2 * axis];
    const int64_t after = padding[(2 * axis) + 1];
    require(std::max(before, after) < INT32_MAX, "padding is too large");
    const Tensor cells = ops::iota(before + image[axis] + after) - before;
    grids[axis] = ops::t(
        ops::sliding_windows(cells, 0, kernel_size[axis], strides[axis + 2], dilations[axis + 2]));
  }
  const Dims output{grids[0].size(1), grids[1].size(1)};
  const int64_t taps = product(Dims(kernel_size));
  const int64_t parts = modulated ? 3 : 2;
  require_shape(offsets, Dims{batch, product({parts, deformable_groups, taps})}.append(output),
                "offsets");
  const Tensor split =
      ops::reshape(widen(offsets),
                   Dims{batch, parts, deformable_groups}.append(Dims(kernel_size)).append(output));
  const auto as_points = [&](const Tensor& each) {
    return ops::reshape(each, {batch, deformable_groups, taps * product(output)});
  };
  const Tensor row =
      ops::index_axis(split, 1, 1) + ops::reshape(grids[0], {kernel_size[0], 1, output[0], 1});
  const Tensor column = ops::index_axis(split, 1, 0) + ops::expand_dims(grids[1], 1);

  Tensor samples = sample_bilinearly(
      ops::reshape(widen(x),
                   {batch, deformable_groups, channels / deformable_groups, product(image)}),
      image, as_points(row), as_points(column));
  if (modulated) {
    samples = samples * ops::expand_dims(as_points(ops::index_axis(split, 1, 2)), 2);
  }
  const int64_t depth = channels / groups * taps;
  const Tensor result =
      ops::reshape(ops::matmul(ops::reshape(widen(weight), {groups, filters / groups, depth}),
                               ops::reshape(samples, {batch, groups, depth, product(output)})),
                   Dims{batch, filters}.append(output));
  return as(bias ? result + per_channel(bias, result, "bias") : result, x.dtype());
}

}  // namespace opdock::composites
