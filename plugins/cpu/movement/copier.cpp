#include "plugins/cpu/movement/copier.hpp"

#include <hwy/cache_control.h>

#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

Tiling tile_copy(const Dims& sizes, int64_t bytes, const Dims& from, const Dims& to) {
  Nest nest(sizes);
  nest.add(bytes, to);
  nest.add(bytes, from);
  return Tiling::along_output(std::move(nest), kBytesPerTask / bytes);
}

}  // namespace

Copier::Copier(const Dims& sizes, int64_t element_bytes, const Dims& source_strides,
               const Dims& target_strides, bool bypass_cache)
    : tiling_(tile_copy(sizes, element_bytes, source_strides, target_strides)),
      from_(tiling_.steps(1)),
      to_(tiling_.steps(0)),
      bypass_cache_(bypass_cache),
      copy_((bypass_cache ? find_uncached_plane_copy : find_plane_copy)(element_bytes, from_, to_)),
      tiles_per_task_(coarse_grain(
          tiling_.count(), divide_up(kBytesPerTask, tiling_.tile_elements() * element_bytes))) {}

void Copier::run_tiles(const void* source, void* target, int64_t first, int64_t last) const {
  Tile start;
  start.data[0] = static_cast<std::byte*>(target);
  start.data[1] = static_cast<std::byte*>(const_cast<void*>(source));
  tiling_.for_tiles(start, first, last, [&](const Tile& tile) {
    copy_(tile.data[1], from_, tile.data[0], to_, tile.rows, tile.columns);
  });
  if (bypass_cache_) {
    hwy::FlushStream();
  }
}

void Copier::run(const Call& call, const void* source, void* target) const {
  for_ranges(call, tile_count(), tiles_per_task_,
             [&](int64_t first, int64_t last, int) { run_tiles(source, target, first, last); });
}

Contiguous::Contiguous(Setup& setup, TensorView operand) {
  if (!operand.is_contiguous()) {
    const int64_t bytes = bytes_of(operand.dtype());
    copier_.emplace(operand.sizes(), bytes, operand.strides(), contiguous_strides(operand.sizes()));
    scratch_ = setup.reserve_scratch(operand.count() * bytes);
  }
}

const std::byte* Contiguous::data(const Call& call, TensorView operand) const {
  if (!copier_) {
    return operand.data<std::byte>();
  }
  copier_->run(call, operand.data(), call.scratch(scratch_));
  return call.scratch(scratch_);
}

}  // namespace opdock::cpu
