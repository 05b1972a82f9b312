#include "plugins/composite/windows.hpp"

#include "composites.hpp"

namespace opdock::composites {
namespace {

Padding automatic_padding(const Tensor& input, const Dims& window, const Dims& stride,
                          const Dims& dilation, bool extra_first) {
  const Padding padding = same_padding(input, window, stride, dilation);
  return extra_first ? Padding{padding.end, padding.begin} : padding;
}

}  // namespace

Tensor onnx_same_conv(const Tensor& input, const Tensor& weight, const Tensor& bias,
                      const std::vector<int64_t>& stride, const std::vector<int64_t>& dilation,
                      int64_t groups, bool extra_first) {
  require(input.rank() > 2 && weight.rank() == input.rank(), "input is ", input.view().sizes(),
          " and weight is ", weight.view().sizes(), ": they need the same rank, of at least 3");
  const Padding pads =
      automatic_padding(input, weight.sizes().from(2), stride, dilation, extra_first);
  return ops::conv(input, weight, bias, stride, pads.begin, pads.end, dilation, groups);
}

Tensor onnx_same_pool(const Tensor& input, PoolMode mode, const std::vector<int64_t>& window,
                      const std::vector<int64_t>& stride, const std::vector<int64_t>& dilation,
                      bool count_padding, bool extra_first) {
  const Padding pads = automatic_padding(input, window, stride, dilation, extra_first);
  return std::get<0>(ops::pool(input, mode, window, stride, pads.begin, pads.end, dilation,
                               /*ceil_mode=*/false, count_padding));
}

Tensor onnx_global_pool(const Tensor& input, PoolMode mode) {
  if (input.rank() <= 2) {
    return input;
  }
  return ops::reduce(input, mode == PoolMode::max ? ReduceOperation::max : ReduceOperation::mean,
                     Dims::range(2, input.rank()), /*keep_dims=*/true);
}

}  // namespace opdock::composites
