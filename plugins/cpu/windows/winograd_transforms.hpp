// The three transforms of Winograd's F(2x2, 3x3) and F(4x4, 3x3), across adjacent channels.
// See Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks".
#pragma once

#include <cstdint>

namespace opdock::cpu {

/// A square of points, each of which has adjacent channels.
template <class T>
struct Square {
  T* at(int64_t row, int64_t column) const {
    return data + (row * row_stride) + (column * column_stride);
  }

  T* data;
  int64_t row_stride;
  int64_t column_stride;
};

/// Reads and writes whole vectors of channels. It tells whether all that it wrote is finite, if it
/// is the transform of outputs.
using Transform = bool (*)(Square<const float> source, Square<float> target, int64_t channels);

struct WinogradTransforms {
  Transform weights;
  Transform inputs;
  Transform outputs;
};

/// For tiles of 2 or 4 outputs a side.
WinogradTransforms winograd_transforms(int64_t tile);

}  // namespace opdock::cpu
