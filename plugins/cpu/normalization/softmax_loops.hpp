// The vector loops of `softmax`.
#pragma once

#include <cstdint>

#include "opdock/dtype.hpp"

namespace opdock::cpu {

/// The largest of some logits, and the sum of their exponentials once that is subtracted.
struct Mass {
  double peak;
  double sum;
};

struct SoftmaxLoops {
  static constexpr int64_t kLongestRow = 8192;
  static constexpr int64_t kWidestStrip = 1024;

  /// Along each of some adjacent rows.
  void (*rows)(const void* input, void* output, int64_t count, int64_t length);
  /// Down each of `width` adjacent columns, whose elements are `stride` apart. The output may be
  /// the input.
  void (*columns)(const void* input, void* output, int64_t width, int64_t length, int64_t stride);
  /// The two passes over the segments of a longer row.
  Mass (*weigh)(const void* input, int64_t length);
  void (*normalize)(const void* input, void* output, int64_t length, Mass whole);
};

SoftmaxLoops find_softmax_loops(DType dtype);

}  // namespace opdock::cpu
