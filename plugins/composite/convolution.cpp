#include "composites.hpp"
#include "plugins/composite/windows.hpp"

namespace opdock::composites {

Tensor conv2d(const Tensor& input, const Tensor& weight, const Tensor& bias,
              const std::vector<int64_t>& stride, PadMode pad_mode,
              const std::vector<int64_t>& padding, const std::vector<int64_t>& dilation,
              int64_t groups) {
  require_images(input, "input");
  require_images(weight, "weight");
  require(pad_mode == PadMode::pad || Dims(padding) == Dims{0, 0}, "padding is ", Dims(padding),
          ", which needs pad_mode \"pad\"");
  const Padding pads = pad_mode == PadMode::same
                           ? same_padding(input, weight.sizes().from(2), stride, dilation)
                           : Padding{padding, padding};
  return ops::conv(input, weight, bias, stride, pads.begin, pads.end, dilation, groups);
}

}  // namespace opdock::composites
