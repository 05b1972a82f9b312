#pragma once

#include "core/onnx/lowerings/lowering.hpp"

namespace opdock::onnx {

/// The attributes that convolution and pooling share. A list of one integer serves every axis.
struct Windows {
  Dims stride{1};
  Dims dilation{1};
  Dims pad_begin{0};
  Dims pad_end{0};
  bool same = false;  // The padding depends on the input's sizes.
  bool extra_first = false;

  explicit Windows(Node& node) {
    if (node.has("strides")) {
      stride = node.integers("strides");
    }
    if (node.has("dilations")) {
      dilation = node.integers("dilations");
    }
    const std::string_view automatic = node.string("auto_pad", "NOTSET");
    extra_first = automatic == "SAME_LOWER";
    same = extra_first || automatic == "SAME_UPPER";
    const bool is_explicit = automatic == "NOTSET" || automatic.empty();
    if (!same && !is_explicit && automatic != "VALID") {
      refuse("auto_pad ", automatic);
    }
    if (node.has("pads")) {
      const Dims pads = node.integers("pads");
      require(is_explicit || pads == Dims::filled(pads.size(), 0), "it has both pads and auto_pad");
      require(pads.size() % 2 == 0, "pads ", pads, " needs two entries for each axis");
      pad_begin = pads.slice(0, pads.size() / 2);
      pad_end = pads.from(pads.size() / 2);
    }
  }
};

inline void check_kernel_shape(Node& node, const Tensor& weight) {
  if (node.has("kernel_shape")) {
    const Dims window = node.integers("kernel_shape");
    const Dims sizes = weight.view().sizes();
    require(sizes.size() < 2 || sizes.contains(kUnknown) || sizes.from(2) == window,
            "kernel_shape is ", window, ", and the weight is ", sizes);
  }
}

/// With the node's attributes, on operands that may be computed from its own.
inline Tensor convolve(Node& node, const Tensor& input, const Tensor& weight, const Tensor& bias) {
  const Windows windows(node);
  check_kernel_shape(node, weight);
  const int64_t groups = node.integer("group", 1);
  if (windows.same) {
    return ops::onnx_same_conv(input, weight, bias, windows.stride, windows.dilation, groups,
                               windows.extra_first);
  }
  return ops::conv(input, weight, bias, windows.stride, windows.pad_begin, windows.pad_end,
                   windows.dilation, groups);
}

}  // namespace opdock::onnx
