// The vector loops of `gather_sum`.
#pragma once

#include <cstdint>

#include "opdock/dtype.hpp"

namespace opdock::cpu {

/// Some rows and points of one batch. The input is [rows, length, inner], the output is
/// [rows, points, inner], and the indices and weights are [taps, points].
struct TapTile {
  const void* input;
  const void* indices;
  const void* weights;
  void* output;
  int64_t rows;
  int64_t points;
  int64_t taps;
  int64_t length;
  int64_t inner;
  int64_t tap_step;     // In the indices and the weights.
  int64_t output_step;  // From one row to the next.
};

/// It throws if an index is out of range.
using TapLoop = void (*)(const TapTile& tile);

TapLoop find_tap_loop(DType dtype, DType index_dtype);

}  // namespace opdock::cpu
