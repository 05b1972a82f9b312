// Pooling window by window. It serves what sliding.hpp does not.
#pragma once

#include "opdock/args/primitives/windows.hpp"
#include "plugins/cpu/windows/geometry.hpp"

namespace opdock::cpu {

/// The taps of one output that lie within the input.
struct Window {
  int64_t offset_of(int64_t layer, int64_t row) const {
    return offset + (layer * steps[0]) + (row * steps[1]);
  }

  /// Calls `body(offset, index)` for the first tap of each row.
  template <class Body>
  [[gnu::always_inline]] void for_rows(const Body& body) const {
    for (int64_t layer = 0; layer < counts[0]; ++layer) {
      for (int64_t row = 0; row < counts[1]; ++row) {
        body(offset_of(layer, row), index + (layer * index_steps[0]) + (row * index_steps[1]));
      }
    }
  }

  /// In elements from the start of a channel.
  int64_t offset = 0;
  std::array<int64_t, 3> steps{};
  /// In the row-major order of the spatial axes.
  int64_t index = 0;
  std::array<int64_t, 3> index_steps{};
  std::array<int64_t, 3> counts{};
  int64_t divisor = 1;
};

struct Pooling {
  /// One axis's factor in the divisor of a mean.
  int64_t counted_taps(const WindowAxis& axis, int64_t position) const {
    return (counts_padding ? axis.taps_within_padding(position) : axis.taps_within_input(position))
        .count;
  }

  /// Calls `body(pixel, window)` for each of `pixels`.
  template <class Body>
  [[gnu::always_inline]] void for_windows(Interval pixels, const Body& body) const {
    const int64_t width = geometry.columns().output;
    for (int64_t pixel = pixels.first; pixel < pixels.end();) {
      const int64_t line = pixel / width;
      Window row;
      narrow(row, 0, line / geometry.rows().output);
      narrow(row, 1, line % geometry.rows().output);
      for (const int64_t end = std::min(pixels.end(), (line + 1) * width); pixel < end; ++pixel) {
        Window window = row;
        narrow(window, 2, pixel - (line * width));
        window.divisor = divisor != 0 ? divisor : window.divisor;
        body(pixel, window);
      }
    }
  }

  [[gnu::always_inline]] void narrow(Window& window, int number, int64_t position) const {
    const WindowAxis& axis = geometry.axes[number];
    const int64_t index_stride =
        (number < 2 ? geometry.columns().input : 1) * (number < 1 ? geometry.rows().input : 1);
    const Interval taps = axis.taps_within_input(position);
    const int64_t first = axis.start(position) + (taps.first * axis.dilation);
    window.offset += first * axis.input_stride;
    window.steps[number] = axis.dilation * axis.input_stride;
    window.index += first * index_stride;
    window.index_steps[number] = axis.dilation * index_stride;
    window.counts[number] = taps.count;
    window.divisor *= counted_taps(axis, position);
  }

  Geometry geometry;
  PoolMode mode;
  bool counts_padding;
  /// Unless it is 0, it replaces the count.
  int64_t divisor;
};

/// Some pixels of some channels of one image.
struct PoolingTask {
  /// Where a result goes.
  int64_t position(const Geometry& geometry, int64_t channel, int64_t pixel) const {
    const int64_t first = image * geometry.channels * geometry.pixels();
    return first + (geometry.is_planar ? (channel * geometry.pixels()) + pixel
                                       : (pixel * geometry.channels) + channel);
  }

  template <class T>
  const T* channel_at(const Geometry& geometry, int64_t channel) const {
    return input.data<T>() + (image * geometry.image_stride) + (channel * geometry.channel_stride);
  }

  TensorView input;
  TensorView output;
  /// Null if they are not wanted.
  TensorView indices;
  int64_t image;
  Interval channels;
  Interval pixels;
};

using PoolingLoop = void (*)(const Pooling& pooling, const PoolingTask& task);

/// For floats whose channels are adjacent in the input and the output. It writes no indices.
template <class T>
void pool_across_channels(const Pooling& pooling, const PoolingTask& task);

/// For floats whose taps along a row are adjacent. It writes no indices.
template <class T>
void pool_along_rows(const Pooling& pooling, const PoolingTask& task);

}  // namespace opdock::cpu
