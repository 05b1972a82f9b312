// A contiguous tensor seen as slices along one axis.
#pragma once

#include "opdock/value.hpp"

namespace opdock::cpu {

/// The sizes [outer, length, inner]. A 0-d tensor is one slice of one element.
struct Slices {
  Slices(TensorView tensor, int64_t axis) {
    for (int other = 0; other < tensor.rank(); ++other) {
      (other < axis ? outer : other == axis ? length : inner) *= tensor.size(other);
    }
  }

  int64_t outer = 1;
  int64_t length = 1;
  int64_t inner = 1;
};

}  // namespace opdock::cpu
