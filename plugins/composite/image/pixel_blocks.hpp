// Exchanging channels and square blocks of pixels, in tensors of shape [..., C, H, W]. With
// `channels_outermost`, the channels that make up a block are neighbours.
#pragma once

#include "opdock/tensor.hpp"

namespace opdock::composites {

Tensor depth_to_space(const Tensor& input, int64_t block, bool channels_outermost);
Tensor space_to_depth(const Tensor& input, int64_t block, bool channels_outermost);

}  // namespace opdock::composites
