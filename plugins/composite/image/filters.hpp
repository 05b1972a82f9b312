// Resizing one axis by a table of weights.
#pragma once

#include <functional>

#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

/// Writes the weights of a run of old elements for a new one, and gives the index of the first.
using Filter = std::function<int64_t(int64_t index, std::span<double> weights)>;

/// An element beyond an end of the axis is the one at that end.
inline Tensor filter_axis(const Tensor& input, int64_t axis, int64_t new_size, int64_t taps,
                          const Filter& filter) {
  const Context host = Context::current().device("cpu");
  const Tensor indices = Tensor::empty({taps, new_size}, int64, host);
  const Tensor weights = Tensor::empty({taps, new_size}, float64, host);
  const std::span<int64_t> index_values = indices.values<int64_t>();
  const std::span<double> weight_values = weights.values<double>();
  std::vector<double> run(taps);
  for (int64_t index = 0; index < new_size; ++index) {
    const int64_t first = filter(index, run);
    for (int64_t tap = 0; tap < taps; ++tap) {
      const int64_t place = (tap * new_size) + index;
      index_values[place] = std::clamp<int64_t>(first + tap, 0, input.size(axis) - 1);
      weight_values[place] = run[tap];
    }
  }
  return ops::gather_sum(input, as(indices.as_constant(), position_dtype(input.size(axis))),
                         as(weights.as_constant(), input.dtype()), axis);
}

/// Keys's cubic convolution kernel, whose slope at a distance of 1 is given.
inline double cubic_weight(double distance, double slope) {
  if (distance <= 1) {
    return (distance - 1) * (((slope + 2) * distance * distance) - distance - 1);
  }
  return slope * (distance - 1) * (distance - 2) * (distance - 2);
}

}  // namespace opdock::composites
