// A padded copy of the input under one box of outputs. In it, each tap of a window is at a fixed
// offset from its output's position, so that the loops that follow have no borders.
#pragma once

#include <vector>

#include "plugins/cpu/windows/geometry.hpp"

namespace opdock::cpu {

enum class Arrangement : uint8_t {
  /// The channels of a pixel are adjacent.
  channels_last,
  /// Each channel is a plane.
  planar,
  /// Planar, and what adjacent outputs read through one tap is adjacent too, whatever the stride.
  sliding,
};

class Staging {
 public:
  /// For at most `channels` channels at a time.
  Staging(const Geometry& geometry, const Boxes& boxes, int64_t channels, Arrangement arrangement);

  /// In elements, with room to read some vectors past the end.
  int64_t size() const { return size_ + kSlack; }
  int64_t channel_stride() const { return channel_stride_; }
  /// The distances between the positions of neighbouring outputs.
  int64_t row_step() const { return rows_.step * rows_.stride; }
  int64_t column_step() const { return columns_.step * columns_.stride; }
  /// In the row-major order of the window.
  const std::vector<int64_t>& tap_offsets() const { return tap_offsets_; }
  /// The position of each output of the largest box, in row-major order.
  std::vector<int64_t> pixel_offsets() const;

  template <class T>
  void load(const T* input, const Box& box, Interval channels, T padding, T* staged) const;

 private:
  static constexpr int64_t kSlack = 128;

  /// One axis of the copy. It is made of phases, each of which samples the input evenly.
  struct Sampling {
    struct Tap {
      int64_t phase;
      int64_t shift;
    };

    Sampling(const WindowAxis& source, int64_t count, bool needs_unit_step);
    int64_t length(int64_t count) const { return ((count - 1) * step) + reach + 1; }

    WindowAxis axis;
    int64_t outputs;
    /// Where each phase starts, from the first window's start.
    std::vector<int64_t> origins;
    std::vector<Tap> taps;
    /// Input positions for each sample, samples for each output, and the largest shift.
    int64_t spacing = 1;
    int64_t step = 1;
    int64_t reach = 0;
    /// In elements of the copy.
    int64_t stride = 0;
    int64_t phase_stride = 0;
  };

  /// The samples of one phase that lie within the input.
  struct Stretch {
    Stretch(const Sampling& sampling, size_t phase, Interval outputs);

    int64_t count;
    int64_t source_offset;
    int64_t target_offset;
  };

  bool meets_padding(const Box& box) const;

  template <class T>
  void copy(const T* source, T* target, int64_t rows, int64_t columns, int64_t channels) const;

  int64_t input_image_stride_;
  int64_t input_channel_stride_;
  bool is_channels_last_;
  Sampling layers_;
  Sampling rows_;
  Sampling columns_;
  int64_t channel_stride_ = 1;
  int64_t size_ = 0;
  std::vector<int64_t> tap_offsets_;
};

}  // namespace opdock::cpu
