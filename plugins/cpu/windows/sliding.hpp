// Windows that slide over staged inputs, a vector of outputs at a time. `T` is float or double.
#pragma once

#include <span>

#include "plugins/cpu/windows/staging.hpp"

namespace opdock::cpu {

/// Adjacent windows of one staged plane. Up to kSlideGroup results may be written past the last.
template <class T>
struct Slide {
  const T* plane;
  std::span<const int64_t> taps;
  int64_t count;
  T* results;
};

inline constexpr int64_t kSlideGroup = 64;

template <class T>
void slide_maximum(const Slide<T>& slide);

/// Writes the number of the tap that has the first maximum, or the first NaN. That is -1 if no
/// value is above minus infinity, since the padding then ties with the input.
template <class T>
void slide_winners(const Slide<T>& slide);

template <class T>
void slide_mean(const Slide<T>& slide, T divisor);

/// The weights are a column.
template <class T>
void slide_weights(const Slide<T>& slide, const Matrix<T>& weights);

inline constexpr int kPixelGroup = 4;

/// Filters one panel of channels that are staged channels-last, each with its own column of the
/// panel `weights`. The pixels come in whole groups.
template <class T>
void filter_channels(const T* staged, std::span<const int64_t> pixels,
                     std::span<const int64_t> taps, const T* weights, Rows<T> sums);

/// Computes a planar output, in which each channel depends on one channel of the input.
template <class T>
class Slider {
 public:
  Slider(Setup& setup, const Geometry& geometry)
      : geometry_(geometry),
        boxes_(geometry, pixels_per_box(geometry),
               pixels_per_box(geometry) / std::min<int64_t>(geometry.rows().output, 8)),
        channel_parts_(divide_up(
            geometry.channels,
            std::max<int64_t>(1, pixels_per_box(geometry) / (boxes_.rows() * boxes_.columns())))),
        staging_(geometry, boxes_, divide_up(geometry.channels, channel_parts_),
                 Arrangement::sliding),
        staged_(setup, staging_.size()),
        results_(setup, (boxes_.rows() * staging_.row_step()) + kSlideGroup) {}

  const Boxes& boxes() const { return boxes_; }
  /// The distance between the rows of a slide's results.
  int64_t pitch() const { return staging_.row_step(); }

  /// `reduce(slide, box, output_channel)` makes results. When those of a task are in the output,
  /// `done(box, output_channels, worker)` may change them.
  template <class Reduce, class Done>
  void run(const Call& call, const T* input, T padding, T* output, const Reduce& reduce,
           const Done& done) const {
    const int64_t multiplier = geometry_.output_channels / geometry_.channels;
    const int64_t boxes_per_image = boxes_.count() / geometry_.images;
    const int64_t cost = staging_.size() * (16 + geometry_.taps()) * multiplier;
    // In the order of memory: images, then channels, then boxes.
    for_tasks(call, boxes_.count() * channel_parts_, cost, [&](int64_t task, int worker) {
      const int64_t part = task / boxes_per_image;
      const Box box = boxes_[(part / channel_parts_ * boxes_per_image) + (task % boxes_per_image)];
      const Interval channels =
          Interval::share(geometry_.channels, part % channel_parts_, channel_parts_);
      T* staged = staged_.get(call, worker);
      staging_.load(input, box, channels, padding, staged);
      Slide<T> slide{.plane = staged,
                     .taps = staging_.tap_offsets(),
                     .count = ((box.rows.count - 1) * staging_.row_step()) + box.columns.count,
                     .results = results_.get(call, worker)};
      const Interval outputs{channels.first * multiplier, channels.count * multiplier};
      for (int64_t index = 0; index < outputs.count; ++index) {
        slide.plane = staged + (index / multiplier * staging_.channel_stride());
        reduce(slide, box, outputs.first + index);
        copy_matrix<T>({slide.results, staging_.row_step(), 1},
                       rows_of(output, box, outputs.first + index), box.rows.count,
                       box.columns.count);
      }
      done(box, outputs, worker);
    });
  }

  template <class Element>
  Rows<Element> rows_of(Element* output, const Box& box, int64_t channel) const {
    const int64_t plane = (box.image * geometry_.output_channels) + channel;
    return {output + (plane * geometry_.pixels()) + box.first_pixel(geometry_),
            geometry_.columns().output};
  }

 private:
  /// As many as have their inputs in the first-level cache.
  static int64_t pixels_per_box(const Geometry& geometry) {
    constexpr int64_t kStagedElements = 4096;
    const auto share = [](const WindowAxis& axis) { return std::min(axis.window, axis.stride); };
    const int64_t inputs =
        geometry.layers().window * share(geometry.rows()) * share(geometry.columns());
    return std::max<int64_t>(256, kStagedElements / inputs);
  }

  Geometry geometry_;
  Boxes boxes_;
  int64_t channel_parts_;
  Staging staging_;
  WorkerBuffer<T> staged_;
  WorkerBuffer<T> results_;
};

}  // namespace opdock::cpu
