// Splitting work among threads.
#pragma once

#include <algorithm>

#include "opdock/plugin.hpp"

namespace opdock::cpu {

constexpr int64_t divide_up(int64_t count, int64_t step) { return (count + step - 1) / step; }

/// An output of this size would not stay in the cache, so it is best written past it.
inline constexpr int64_t kUncachedBytes = 32 << 20;

/// Load balancing needs no more than this.
inline constexpr int64_t kMostTasks = 256;

/// A multiple of `grain` that cuts `count` into at most `kMostTasks` ranges.
constexpr int64_t coarse_grain(int64_t count, int64_t grain) {
  return count <= grain * kMostTasks ? grain : divide_up(count, grain * kMostTasks) * grain;
}

/// Runs `body(first, last, worker)` over [0, count) in ranges of `grain`. The ranges do not depend
/// on the thread count, and so neither does a result.
template <class Body>
void for_ranges(const CallBase& call, int64_t count, int64_t grain, const Body& body) {
  if (count <= grain) {
    body(int64_t{0}, count, 0);
    return;
  }
  call.parallel_for(divide_up(count, grain), [&](int64_t task, int worker) {
    body(task * grain, std::min(count, (task + 1) * grain), worker);
  });
}

}  // namespace opdock::cpu
