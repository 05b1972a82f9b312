// How a reduction is cut into tiles and tasks. That follows from sizes and strides alone, so the
// order of a sum never depends on the thread count.
#pragma once

#include "plugins/cpu/tiling.hpp"

namespace opdock::cpu {

/// The most results that a tile has, in number and in bytes.
inline constexpr int64_t kMostKept = 2048;
inline constexpr int64_t kKeptBytes = 8 << 10;
/// The most bytes in a tile that has to be computed or packed before it is folded.
inline constexpr int64_t kStagedBytes = 16 << 10;

/// One axis of a tile is kept, and the other reduced. A job is a run of tiles with the same
/// results. A long job is cut into parts, whose results are merged afterward.
struct ReductionLayout {
  /// The output has a stride of 0 along the reduced axes. The values have `value_bytes` each, and
  /// come from a formula if they are `computed`.
  static ReductionLayout of(Nest nest, int64_t value_bytes, bool computed);

  const Axis& kept() const { return keeps_columns ? tiling.columns() : tiling.rows(); }
  const Axis& reduced() const { return keeps_columns ? tiling.rows() : tiling.columns(); }

  Tiling tiling;
  bool keeps_columns;
  /// Whether tiles are folded where they lie in the input.
  bool reads_in_place;
  int64_t job_count = 1;
  int64_t tiles_per_job = 1;
  int64_t part_count = 1;
  int64_t tiles_per_part = 1;
  /// The parts that are worth a task.
  int64_t grain = 1;
};

}  // namespace opdock::cpu
