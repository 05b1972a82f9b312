// Where the windows of a convolution or a pooling lie. There are always three spatial axes.
#pragma once

#include <algorithm>
#include <array>

#include "opdock/args/primitives/windows.hpp"
#include "opdock/value.hpp"
#include "plugins/cpu/linear/matrix.hpp"
#include "plugins/cpu/linear/workspace.hpp"

namespace opdock::cpu {

/// The indices below `count` at which `start + index * step` is in [0, size).
inline Interval indices_within(int64_t start, int64_t step, int64_t count, int64_t size) {
  const int64_t first = start >= 0 ? 0 : divide_up(-start, step);
  const bool ends_within = start + ((count - 1) * step) < size;
  const int64_t end = ends_within ? count : divide_up(std::max<int64_t>(size - start, 0), step);
  return {first, std::max<int64_t>(end - first, 0)};
}

struct WindowAxis {
  /// The input position of a window's first tap, which may be in the padding.
  int64_t start(int64_t position) const { return (position * stride) - pad_begin; }
  Interval taps_within_input(int64_t position) const {
    return indices_within(start(position), dilation, window, input);
  }
  Interval taps_within_padding(int64_t position) const {
    return indices_within(position * stride, dilation, window, pad_begin + input + pad_end);
  }
  bool is_padded() const { return pad_begin > 0 || pad_end > 0; }

  int64_t input = 1;
  int64_t input_stride = 0;
  int64_t output = 1;
  int64_t window = 1;
  int64_t stride = 1;
  int64_t pad_begin = 0;
  int64_t pad_end = 0;
  int64_t dilation = 1;
};

struct Geometry {
  /// `Arguments` is `args::Conv` or `args::Pool`.
  template <class Arguments>
  Geometry(const Arguments& args, const Dims& window, TensorView output)
      : images(output.size(0)),
        channels(args.input().size(1)),
        output_channels(output.size(1)),
        image_stride(args.input().stride(0)),
        channel_stride(args.input().stride(1)),
        is_planar(output.is_contiguous() && (output_channels == 1 || output.stride(1) > 1)) {
    for (int axis = 0; axis < window.size(); ++axis) {
      axes[3 - window.size() + axis] = {.input = args.input().size(axis + 2),
                                        .input_stride = args.input().stride(axis + 2),
                                        .output = output.size(axis + 2),
                                        .window = window[axis],
                                        .stride = args.stride()[axis],
                                        .pad_begin = args.pad_begin()[axis],
                                        .pad_end = args.pad_end()[axis],
                                        .dilation = args.dilation()[axis]};
    }
  }

  const WindowAxis& layers() const { return axes[0]; }
  const WindowAxis& rows() const { return axes[1]; }
  const WindowAxis& columns() const { return axes[2]; }
  int64_t taps() const { return layers().window * rows().window * columns().window; }
  /// The outputs of one channel of one image.
  int64_t pixels() const { return layers().output * rows().output * columns().output; }

  int64_t images;
  int64_t channels;
  int64_t output_channels;
  /// Of the input.
  int64_t image_stride;
  int64_t channel_stride;
  /// Whether the output has each channel's pixels together. Otherwise it is channels-last.
  bool is_planar;
  std::array<WindowAxis, 3> axes{};
};

/// A rectangle of outputs.
struct Box {
  /// Calls `body(pixels, row)` for each stretch that is adjacent in the output, and in a buffer
  /// whose rows are `pitch` apart. It starts at the box's row number `row`.
  template <class Body>
  void for_stretches(const Geometry& geometry, int64_t pitch, const Body& body) const {
    const int64_t width = geometry.columns().output;
    const int64_t together = columns.count == width && pitch == width ? rows.count : 1;
    for (int64_t row = 0; row < rows.count; row += together) {
      body(Interval{first_pixel(geometry) + (row * width), together * columns.count}, row);
    }
  }

  int64_t first_pixel(const Geometry& geometry) const {
    const int64_t row = (layer * geometry.rows().output) + rows.first;
    return (row * geometry.columns().output) + columns.first;
  }

  int64_t image = 0;
  int64_t layer = 0;
  Interval rows;
  Interval columns;
};

/// All the outputs as boxes, which start at multiples of `unit`.
class Boxes {
 public:
  /// A box has about `pixels` outputs at most, and is at most `max_columns` wide.
  Boxes(const Geometry& geometry, int64_t pixels, int64_t max_columns, int64_t unit = 1)
      : images_(geometry.images),
        layers_(geometry.layers().output),
        height_(geometry.rows().output),
        width_(geometry.columns().output),
        unit_(unit),
        column_parts_(divide_up(width_, round_up(max_columns, unit))),
        row_parts_(divide_up(height_, std::max(unit, pixels / columns() / unit * unit))) {}

  int64_t count() const { return images_ * layers_ * row_parts_ * column_parts_; }
  /// Of the largest box, in whole units.
  int64_t rows() const { return divide_up(divide_up(height_, unit_), row_parts_) * unit_; }
  int64_t columns() const { return divide_up(divide_up(width_, unit_), column_parts_) * unit_; }

  /// Makes the boxes lower until `tasks_per_box` tasks for each are balanced, while they keep
  /// `min_pixels`.
  void balance(const CallBase& call, int64_t tasks_per_box, int64_t min_pixels) {
    while (!is_balanced(count() * tasks_per_box, call) && height_ / (row_parts_ + 1) >= unit_ &&
           height_ / (row_parts_ + 1) * columns() >= min_pixels) {
      ++row_parts_;
    }
  }

  Box operator[](int64_t index) const {
    const int64_t band = index / column_parts_;
    const int64_t plane = band / row_parts_;
    return {.image = plane / layers_,
            .layer = plane % layers_,
            .rows = Interval::share(height_, band % row_parts_, row_parts_, unit_),
            .columns = Interval::share(width_, index % column_parts_, column_parts_, unit_)};
  }

 private:
  int64_t images_;
  int64_t layers_;
  int64_t height_;
  int64_t width_;
  int64_t unit_;
  int64_t column_parts_;
  int64_t row_parts_;
};

}  // namespace opdock::cpu
