// The vector loops of `layer_norm`.
#pragma once

#include <cstdint>

#include "opdock/dtype.hpp"

namespace opdock::cpu {

struct LayerNormRows {
  const void* input;
  /// Either may be null.
  const void* weight;
  const void* bias;
  void* output;
  int64_t length;
  double epsilon;
};

using LayerNormLoop = void (*)(const LayerNormRows& rows, int64_t first, int64_t last);

LayerNormLoop find_layer_norm_loop(DType dtype);

}  // namespace opdock::cpu
