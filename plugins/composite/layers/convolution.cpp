#include "composites.hpp"
#include "plugins/composite/windows.hpp"

namespace opdock::composites {
namespace {

Tensor convolve(const Tensor& input, const Tensor& weight, const Tensor& bias, const Dims& stride,
                PadMode pad_mode, const Dims& padding, const Dims& dilation, int64_t groups) {
  require_exact_rank(input, stride.size() + 2, "input");
  require_exact_rank(weight, stride.size() + 2, "weight");
  require(pad_mode == PadMode::pad || padding == Dims::filled(padding.size(), 0), "padding is ",
          padding, ", which needs pad_mode \"pad\"");
  const Padding pads = pad_mode == PadMode::same
                           ? same_padding(input, weight.sizes().from(2), stride, dilation)
                           : Padding{padding, padding};
  return ops::conv(input, weight, bias, stride, pads.begin, pads.end, dilation, groups);
}

}  // namespace

Tensor conv1d(const Tensor& input, const Tensor& weight, const Tensor& bias,
              const std::vector<int64_t>& stride, PadMode pad_mode,
              const std::vector<int64_t>& padding, const std::vector<int64_t>& dilation,
              int64_t groups) {
  return convolve(input, weight, bias, stride, pad_mode, padding, dilation, groups);
}

Tensor conv2d(const Tensor& input, const Tensor& weight, const Tensor& bias,
              const std::vector<int64_t>& stride, PadMode pad_mode,
              const std::vector<int64_t>& padding, const std::vector<int64_t>& dilation,
              int64_t groups) {
  return convolve(input, weight, bias, stride, pad_mode, padding, dilation, groups);
}

Tensor conv3d(const Tensor& input, const Tensor& weight, const Tensor& bias,
              const std::vector<int64_t>& stride, PadMode pad_mode,
              const std::vector<int64_t>& padding, const std::vector<int64_t>& dilation,
              int64_t groups) {
  return convolve(input, weight, bias, stride, pad_mode, padding, dilation, groups);
}

}  // namespace opdock::composites
