#include "plugins/cpu/reduction/layout.hpp"

#include "plugins/cpu/formula/tile_program.hpp"
#include "plugins/cpu/ranges.hpp"
#include "plugins/cpu/reduction/folds.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kElementsPerTask = 32768;
constexpr int64_t kEnoughTasks = 32;
/// Each row is a stream of its own for the prefetcher, and may fall into the same cache set.
constexpr int64_t kDistantRows = 8;

bool is_kept(const Axis& axis) { return axis.strides[0] != 0; }

/// Puts the kept axes first, and makes sure that there is one of each kind. Gives the last kept.
int separate_axes(Nest& nest) {
  const auto reduced = std::ranges::stable_partition(nest.axes, is_kept);
  auto kept_count = static_cast<int>(nest.axes.size() - reduced.size());
  if (reduced.empty()) {
    nest.axes.push_back({.strides = {0, nest.element_bytes[1]}});
  }
  if (kept_count == 0) {
    nest.axes.insert(nest.axes.begin(), Axis{.strides = {nest.element_bytes[0]}});
    ++kept_count;
  }
  return kept_count - 1;
}

/// Vectors run along the input's memory, unless that axis is so short that transposing pays.
bool should_keep_columns(bool innermost_is_kept, const Axis& kept, const Axis& reduced) {
  constexpr int64_t kLong = 32;
  return innermost_is_kept ? kept.size >= 8 || reduced.size < kLong
                           : reduced.size < 16 && kept.size >= kLong;
}

void cut_into_tasks(ReductionLayout& layout, int kept_axis) {
  for (const Axis& axis : std::span(layout.tiling.nest().axes).first(kept_axis + 1)) {
    layout.job_count *= divide_up(axis.size, axis.extent);
  }
  layout.tiles_per_job = layout.tiling.count() / layout.job_count;
  const int64_t tiles_per_task = divide_up(kElementsPerTask, layout.tiling.tile_elements());
  // Merging a part costs as much as a few rows do.
  const int64_t least_tiles = std::max(tiles_per_task, divide_up(128, layout.reduced().extent));
  const int64_t parts = std::clamp<int64_t>(layout.tiles_per_job / least_tiles, 1,
                                            divide_up(kEnoughTasks, layout.job_count));
  layout.tiles_per_part = divide_up(layout.tiles_per_job, parts);
  layout.part_count = divide_up(layout.tiles_per_job, layout.tiles_per_part);
  layout.grain = coarse_grain(layout.job_count * layout.part_count,
                              divide_up(tiles_per_task, layout.tiles_per_part));
}

}  // namespace

ReductionLayout ReductionLayout::of(Nest nest, int64_t value_bytes, bool computed) {
  nest.simplify(1);
  const bool innermost_is_kept = !nest.axes.empty() && is_kept(nest.axes.back());
  const int kept_axis = separate_axes(nest);
  const auto reduced_axis = static_cast<int>(nest.axes.size()) - 1;
  Axis& kept = nest.axes[kept_axis];
  Axis& reduced = nest.axes[reduced_axis];
  const bool keeps_columns = should_keep_columns(innermost_is_kept, kept, reduced);
  const bool in_place = !computed && (keeps_columns ? kept : reduced).strides[1] == value_bytes;

  const int64_t capacity = in_place
                               ? kMostFoldedColumns
                               : std::min(TileProgram::capacity(nest), kStagedBytes / value_bytes);
  const int64_t most_kept = std::min(kMostKept, kKeptBytes / value_bytes);
  if (keeps_columns) {
    const int64_t least_rows = std::min(reduced.size, innermost_is_kept ? kDistantRows : 16);
    kept.extent =
        even_extent(kept.size, in_place ? most_kept : std::min(most_kept, capacity / least_rows));
    const int64_t near_rows = kStagedBytes / std::max<int64_t>(1, std::abs(reduced.strides[1]));
    reduced.extent = std::clamp(in_place ? near_rows : capacity / kept.extent, least_rows,
                                std::min(reduced.size, kMostFoldedRows));
  } else {
    reduced.extent = even_extent(reduced.size, capacity / (innermost_is_kept ? kept.size : 1));
    kept.extent = even_extent(kept.size, std::min(most_kept, capacity / reduced.extent));
  }
  ReductionLayout layout{.tiling = Tiling(std::move(nest), keeps_columns ? reduced_axis : kept_axis,
                                          keeps_columns ? kept_axis : reduced_axis),
                         .keeps_columns = keeps_columns,
                         .reads_in_place = in_place};
  cut_into_tasks(layout, kept_axis);
  return layout;
}

}  // namespace opdock::cpu
