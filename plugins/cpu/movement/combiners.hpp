// The loops that combine updates with elements, for `scatter_along`.
#pragma once

#include "opdock/args/primitives/scatter.hpp"

namespace opdock::cpu {

struct Combiner {
  /// `target[n] = source[n] with updates[n * step]` for n below `count`. The first two may be
  /// equal.
  void (*row)(void* target, const void* source, const void* updates, int64_t step, int64_t count);
  /// `target[places[n]]` is combined with `updates[n * step]`, in the order of n.
  void (*scattered)(void* target, const int64_t* places, const void* updates, int64_t step,
                    int64_t count);
};

Combiner find_combiner(Combination combination, DType dtype);

}  // namespace opdock::cpu
