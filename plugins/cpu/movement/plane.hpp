// Copying a two-dimensional block of elements between any two layouts.
#pragma once

#include "plugins/cpu/tiling.hpp"

namespace opdock::cpu {

using PlaneCopy = void (*)(const std::byte* source, Steps from, std::byte* target, Steps to,
                           int64_t rows, int64_t columns);

/// The fastest copy for these steps. Elements have 1, 2, 4, 8 or 16 bytes.
PlaneCopy find_plane_copy(int64_t element_bytes, Steps from, Steps to);

/// The same, for a target that is too large to stay in the cache. Its stores may skip the cache, so
/// the thread must then call `hwy::FlushStream`.
PlaneCopy find_uncached_plane_copy(int64_t element_bytes, Steps from, Steps to);

/// A copy that takes any steps.
PlaneCopy find_strided_copy(int64_t element_bytes);

}  // namespace opdock::cpu
