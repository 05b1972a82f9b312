// What the convolutions and poolings share.
#pragma once

#include <string_view>

#include "plugins/composite/axes.hpp"

namespace opdock::composites {

/// An input with channels and `spatial` more axes, and perhaps a batch before them.
inline void require_channels(const Tensor& input, int spatial, std::string_view name) {
  require(input.rank() == spatial + 1 || input.rank() == spatial + 2, name, " must have ",
          spatial + 1, " or ", spatial + 2, " axes, and its shape is ", input.view().sizes());
}

struct Padding {
  Dims begin;
  Dims end;
};

/// The padding that leaves ceil(size / stride) windows on each spatial axis. An odd cell goes last.
inline Padding same_padding(const Tensor& input, const Dims& window, const Dims& stride,
                            const Dims& dilation) {
  Padding padding;
  for (int axis = 0; axis < window.size(); ++axis) {
    const int64_t size = input.size(axis + 2);
    const int64_t last_start = (size - 1) / stride[axis] * stride[axis];
    const int64_t total =
        std::max<int64_t>(0, last_start + product({window[axis] - 1, dilation[axis]}) + 1 - size);
    padding.begin.push_back(total / 2);
    padding.end.push_back(total - (total / 2));
  }
  return padding;
}

}  // namespace opdock::composites
