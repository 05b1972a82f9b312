// Pooling with windows of one size, and its inverse.
#include <cmath>

#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/windows.hpp"

namespace opdock::composites {
namespace {

using Sizes = std::vector<int64_t>;

std::tuple<Tensor, Tensor> max_pool(const Tensor& x, const Sizes& window,
                                    const std::optional<Sizes>& stride, const Sizes& padding,
                                    const Sizes& dilation, bool ceil_mode, bool return_indices) {
  require_exact_rank(x, std::ssize(window) + 2, "x");
  return ops::pool(x, PoolMode::max, window, stride.value_or(window), padding, padding, dilation,
                   ceil_mode, /*count_padding=*/false, /*divisor=*/0, return_indices);
}

/// `padding` has the two sides of each axis in turn.
Tensor average_pool(const Tensor& input, const Sizes& window, const Sizes& stride,
                    const Sizes& padding, bool ceil_mode, bool count_padding, int64_t divisor) {
  require_exact_rank(input, std::ssize(window) + 2, "input_x");
  Padding pads;
  for (size_t side = 0; side < padding.size(); ++side) {
    (side % 2 == 0 ? pads.begin : pads.end).push_back(padding[side]);
  }
  return std::get<0>(ops::pool(input, PoolMode::mean, window, stride, pads.begin, pads.end,
                               /*dilation=*/1, ceil_mode, count_padding, divisor));
}

Tensor power_pool(const Tensor& x, double power, const Sizes& window,
                  const std::optional<Sizes>& stride, bool ceil_mode) {
  require_channels(x, std::ssize(window), "x");
  require(power != 0 && power > -std::numeric_limits<double>::infinity(), "norm_type must not be ",
          power);
  const bool has_batch = x.rank() == std::ssize(window) + 2;
  const auto pooled = [&](const Tensor& values, PoolMode mode) {
    const Tensor result =
        std::get<0>(ops::pool(has_batch ? values : ops::expand_dims(values, 0), mode, window,
                              stride.value_or(window), 0, 0, 1, ceil_mode));
    return has_batch ? result : ops::squeeze(result, 0);
  };
  if (std::isinf(power)) {
    return pooled(x, PoolMode::max);
  }
  // Higher powers soon leave float32's range.
  const Tensor wide = std::abs(power) > 2 ? as(x, float64) : widen(x);
  const Tensor sums = pooled(ops::pow(wide, power), PoolMode::mean) * product(Dims(window));
  return as(ops::pow(sums, 1 / power), x.dtype());
}

Tensor unpool(const Tensor& x, const Tensor& indices, const Sizes& window,
              const std::optional<Sizes>& stride, const Sizes& padding,
              const std::optional<Sizes>& output_size) {
  const int spatial = std::ssize(window);
  require_channels(x, spatial, "x");
  require_shape(indices, x.sizes(), "indices");
  const Dims planes = x.sizes().slice(0, x.rank() - spatial);
  const Dims wanted = output_size.value_or(Sizes());
  require(wanted.empty() || wanted.size() == spatial ||
              (wanted.size() == x.rank() && wanted.slice(0, planes.size()) == planes),
          "output_size is ", wanted, ", which does not suit x's shape ", x.sizes());
  Dims sizes;
  for (int axis = 0; axis < spatial; ++axis) {
    const int64_t step = stride && (*stride)[axis] > 0 ? (*stride)[axis] : window[axis];
    const __int128_t usual = (static_cast<__int128_t>(x.size(planes.size() + axis) - 1) * step) +
                             window[axis] - (static_cast<__int128_t>(padding[axis]) * 2);
    require(usual >= 0 && usual <= INT64_MAX, "kernel_size, stride and padding give no valid size");
    sizes.push_back(wanted.empty() ? usual : wanted[wanted.size() - spatial + axis]);
    require(sizes.back() >= usual - step && sizes.back() <= usual + step, "output_size has ",
            sizes.back(), ", which is more than a stride from ", static_cast<int64_t>(usual));
  }
  ops::require_all(ops::logical_and(indices >= 0, indices < product(sizes)),
                   text("indices must be from 0 to below ", product(sizes)));
  const Dims rows{product(planes), product(x.sizes().from(planes.size()))};
  return ops::reshape(ops::scatter_along(virtual_zeros({rows[0], product(sizes)}, x.dtype()),
                                         ops::reshape(indices, rows), ops::reshape(x, rows), 1),
                      Dims(planes).append(sizes));
}

}  // namespace

std::tuple<Tensor, Tensor> max_pool2d(const Tensor& x, const Sizes& kernel_size,
                                      const std::optional<Sizes>& stride, const Sizes& padding,
                                      const Sizes& dilation, bool return_indices, bool ceil_mode) {
  return max_pool(x, kernel_size, stride, padding, dilation, ceil_mode, return_indices);
}

std::tuple<Tensor, Tensor> max_pool3d(const Tensor& x, const Sizes& kernel_size,
                                      const std::optional<Sizes>& stride, const Sizes& padding,
                                      const Sizes& dilation, bool ceil_mode, bool return_indices) {
  return max_pool(x, kernel_size, stride, padding, dilation, ceil_mode, return_indices);
}

Tensor avg_pool1d(const Tensor& input_x, const Sizes& kernel_size, const Sizes& stride,
                  const Sizes& padding, bool ceil_mode, bool count_include_pad) {
  return average_pool(input_x, kernel_size, stride, {padding[0], padding[0]}, ceil_mode,
                      count_include_pad, 0);
}

Tensor avg_pool2d(const Tensor& input_x, const Sizes& kernel_size, const Sizes& stride,
                  const Sizes& padding, bool ceil_mode, bool count_include_pad,
                  int64_t divisor_override) {
  return average_pool(input_x, kernel_size, stride, padding, ceil_mode, count_include_pad,
                      divisor_override);
}

Tensor avg_pool3d(const Tensor& input_x, const Sizes& kernel_size, const Sizes& stride,
                  const Sizes& padding, bool ceil_mode, bool count_include_pad,
                  int64_t divisor_override) {
  return average_pool(input_x, kernel_size, stride, padding, ceil_mode, count_include_pad,
                      divisor_override);
}

Tensor lp_pool1d(const Tensor& x, double norm_type, const Sizes& kernel_size,
                 const std::optional<Sizes>& stride, bool ceil_mode) {
  return power_pool(x, norm_type, kernel_size, stride, ceil_mode);
}

Tensor lp_pool2d(const Tensor& x, double norm_type, const Sizes& kernel_size,
                 const std::optional<Sizes>& stride, bool ceil_mode) {
  return power_pool(x, norm_type, kernel_size, stride, ceil_mode);
}

Tensor max_unpool1d(const Tensor& x, const Tensor& indices, const Sizes& kernel_size,
                    const std::optional<Sizes>& stride, const Sizes& padding,
                    const std::optional<Sizes>& output_size) {
  return unpool(x, indices, kernel_size, stride, padding, output_size);
}

Tensor max_unpool2d(const Tensor& x, const Tensor& indices, const Sizes& kernel_size,
                    const std::optional<Sizes>& stride, const Sizes& padding,
                    const std::optional<Sizes>& output_size) {
  return unpool(x, indices, kernel_size, stride, padding, output_size);
}

Tensor max_unpool3d(const Tensor& x, const Tensor& indices, const Sizes& kernel_size,
                    const std::optional<Sizes>& stride, const Sizes& padding,
                    const std::optional<Sizes>& output_size) {
  return unpool(x, indices, kernel_size, stride, padding, output_size);
}

}  // namespace opdock::composites
