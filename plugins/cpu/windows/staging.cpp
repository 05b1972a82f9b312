#include "plugins/cpu/windows/staging.hpp"

#include <numeric>

namespace opdock::cpu {

// Of three ways to sample an axis, this takes the smallest, so that no stride or dilation makes the
// copy larger than the work on it.
Staging::Sampling::Sampling(const WindowAxis& source, int64_t count, bool needs_unit_step)
    : axis(source), outputs(count), spacing(source.stride) {
  const int64_t span = (axis.window - 1) * axis.dilation;
  const int64_t period = std::min(axis.window, axis.stride / std::gcd(axis.stride, axis.dilation));
  const int64_t size_by_tap = axis.window * count;
  const int64_t size_by_remainder = period * (count + (span / axis.stride));
  const int64_t size_whole = ((count - 1) * axis.stride) + span + 1;
  const bool is_whole = !needs_unit_step && size_whole <= std::min(size_by_tap, size_by_remainder);
  if (is_whole) {
    spacing = 1;
    step = axis.stride;
  }
  const bool is_by_tap = !is_whole && size_by_tap <= size_by_remainder;
  const int64_t phases = is_by_tap ? axis.window : (is_whole ? 1 : period);
  for (int64_t tap = 0; tap < axis.window; ++tap) {
    const int64_t position = tap * axis.dilation;
    if (tap < phases) {
      origins.push_back(is_by_tap ? position : position % spacing);
    }
    taps.push_back({.phase = tap % phases, .shift = is_by_tap ? 0 : position / spacing});
  }
  reach = taps.back().shift;
}

Staging::Stretch::Stretch(const Sampling& sampling, size_t phase, Interval outputs) {
  const WindowAxis& axis = sampling.axis;
  const int64_t start = axis.start(outputs.first) + sampling.origins[phase];
  const Interval samples =
      indices_within(start, sampling.spacing, sampling.length(outputs.count), axis.input);
  count = samples.count;
  source_offset = (start + (samples.first * sampling.spacing)) * axis.input_stride;
  target_offset = (phase * sampling.phase_stride) + (samples.first * sampling.stride);
}

Staging::Staging(const Geometry& geometry, const Boxes& boxes, int64_t channels,
                 Arrangement arrangement)
    : input_image_stride_(geometry.image_stride),
      input_channel_stride_(geometry.channel_stride),
      is_channels_last_(arrangement == Arrangement::channels_last),
      // With one output and a unit step, each phase is one sample.
      layers_(geometry.layers(), 1, true),
      rows_(geometry.rows(), boxes.rows(), arrangement == Arrangement::sliding),
      columns_(geometry.columns(), boxes.columns(), arrangement == Arrangement::sliding) {
  columns_.stride = is_channels_last_ ? (channels % 128 == 0 ? spread(channels) : channels) : 1;
  rows_.stride = columns_.stride * columns_.length(columns_.outputs);
  columns_.phase_stride = rows_.stride * rows_.length(rows_.outputs);
  rows_.phase_stride = columns_.phase_stride * std::ssize(columns_.origins);
  layers_.phase_stride = rows_.phase_stride * std::ssize(rows_.origins);
  size_ = layers_.phase_stride * std::ssize(layers_.origins);
  if (!is_channels_last_) {
    channel_stride_ = spread(size_);
    size_ = channel_stride_ * channels;
  }
  const auto offset = [](const Sampling& sampling, Sampling::Tap tap) {
    return (tap.phase * sampling.phase_stride) + (tap.shift * sampling.stride);
  };
  for (const Sampling::Tap layer : layers_.taps) {
    for (const Sampling::Tap row : rows_.taps) {
      for (const Sampling::Tap column : columns_.taps) {
        tap_offsets_.push_back(offset(layers_, layer) + offset(rows_, row) +
                               offset(columns_, column));
      }
    }
  }
}

std::vector<int64_t> Staging::pixel_offsets() const {
  std::vector<int64_t> offsets;
  for (int64_t row = 0; row < rows_.outputs; ++row) {
    for (int64_t column = 0; column < columns_.outputs; ++column) {
      offsets.push_back((row * row_step()) + (column * column_step()));
    }
  }
  return offsets;
}

bool Staging::meets_padding(const Box& box) const {
  const auto meets = [](const WindowAxis& axis, Interval outputs) {
    return axis.start(outputs.first) < 0 ||
           axis.start(outputs.end() - 1) + ((axis.window - 1) * axis.dilation) >= axis.input;
  };
  return meets(layers_.axis, {box.layer, 1}) || meets(rows_.axis, box.rows) ||
         meets(columns_.axis, box.columns);
}

template <class T>
void Staging::copy(const T* source, T* target, int64_t rows, int64_t columns,
                   int64_t channels) const {
  const int64_t row_stride = rows_.spacing * rows_.axis.input_stride;
  const int64_t column_stride = columns_.spacing * columns_.axis.input_stride;
  if (is_channels_last_) {
    for (int64_t row = 0; row < rows; ++row) {
      copy_matrix<T>({source + (row * row_stride), column_stride, input_channel_stride_},
                     {target + (row * rows_.stride), columns_.stride}, columns, channels);
    }
  } else {
    for (int64_t channel = 0; channel < channels; ++channel) {
      copy_matrix<T>({source + (channel * input_channel_stride_), row_stride, column_stride},
                     {target + (channel * channel_stride_), rows_.stride}, rows, columns);
    }
  }
}

template <class T>
void Staging::load(const T* input, const Box& box, Interval channels, T padding, T* staged) const {
  if (meets_padding(box)) {
    fill_elements(staged, size_, padding);
  }
  const T* image =
      input + (box.image * input_image_stride_) + (channels.first * input_channel_stride_);
  for (size_t layer_phase = 0; layer_phase < layers_.origins.size(); ++layer_phase) {
    const Stretch layer(layers_, layer_phase, {box.layer, 1});
    for (size_t row_phase = 0; row_phase < rows_.origins.size(); ++row_phase) {
      const Stretch rows(rows_, row_phase, box.rows);
      for (size_t column_phase = 0; column_phase < columns_.origins.size(); ++column_phase) {
        const Stretch columns(columns_, column_phase, box.columns);
        if (layer.count > 0 && rows.count > 0 && columns.count > 0) {
          copy(image + layer.source_offset + rows.source_offset + columns.source_offset,
               staged + layer.target_offset + rows.target_offset + columns.target_offset,
               rows.count, columns.count, channels.count);
        }
      }
    }
  }
}

template void Staging::load(const float*, const Box&, Interval, float, float*) const;
template void Staging::load(const double*, const Box&, Interval, double, double*) const;

}  // namespace opdock::cpu
