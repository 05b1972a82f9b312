#include "composites.hpp"
#include "plugins/composite/windows.hpp"

namespace opdock::composites {

std::tuple<Tensor, Tensor> max_pool2d(const Tensor& x, const std::vector<int64_t>& kernel_size,
                                      const std::optional<std::vector<int64_t>>& stride,
                                      const std::vector<int64_t>& padding,
                                      const std::vector<int64_t>& dilation, bool return_indices,
                                      bool ceil_mode) {
  require_images(x, "x");
  return ops::pool(x, PoolMode::max, kernel_size, stride.value_or(kernel_size), padding, padding,
                   dilation, ceil_mode,
                   /*count_padding=*/false, /*divisor=*/0, return_indices);
}

Tensor avg_pool2d(const Tensor& input_x, const std::vector<int64_t>& kernel_size,
                  const std::vector<int64_t>& stride, const std::vector<int64_t>& padding,
                  bool ceil_mode, bool count_include_pad, int64_t divisor_override) {
  require_images(input_x, "input_x");
  return std::get<0>(ops::pool(input_x, PoolMode::mean, kernel_size, stride,
                               {padding[0], padding[2]}, {padding[1], padding[3]},
                               /*dilation=*/1, ceil_mode, count_include_pad, divisor_override));
}

}  // namespace opdock::composites
