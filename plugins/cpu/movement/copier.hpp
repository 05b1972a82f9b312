// Copying a tensor between any two layouts.
#pragma once

#include <optional>

#include "opdock/plugin.hpp"
#include "plugins/cpu/movement/plane.hpp"

namespace opdock::cpu {

/// The bytes that are worth a task of their own to move.
inline constexpr int64_t kBytesPerTask = 64 << 10;

class Copier {
 public:
  /// Strides are in elements. No size may be 0. `bypass_cache` is for a huge target.
  Copier(const Dims& sizes, int64_t element_bytes, const Dims& source_strides,
         const Dims& target_strides, bool bypass_cache = false);

  int64_t tile_count() const { return tiling_.count(); }

  /// Copies the tiles in [first, last) on this thread.
  void run_tiles(const void* source, void* target, int64_t first, int64_t last) const;
  /// Copies everything, on the call's threads.
  void run(const Call& call, const void* source, void* target) const;

 private:
  Tiling tiling_;
  Steps from_;
  Steps to_;
  bool bypass_cache_;
  PlaneCopy copy_;
  int64_t tiles_per_task_;
};

/// An operand as contiguous elements: its own, or else a copy in scratch memory.
class Contiguous {
 public:
  Contiguous(Setup& setup, TensorView operand);

  const std::byte* data(const Call& call, TensorView operand) const;

 private:
  std::optional<Copier> copier_;
  size_t scratch_ = 0;
};

}  // namespace opdock::cpu
