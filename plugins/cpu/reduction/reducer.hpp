// Runs a reduction of any layout: reading tiles, folding them, merging parts and storing results.
#pragma once

#include <optional>

#include "opdock/plugin.hpp"
#include "plugins/cpu/formula/tile_program.hpp"
#include "plugins/cpu/reduction/folds.hpp"
#include "plugins/cpu/reduction/layout.hpp"

namespace opdock::cpu {

/// A reduction of a call's first argument, which is not empty, into its first output.
struct ReductionRequest {
  ReduceOperation operation;
  Dims axes;
  /// Give the index of each extreme along the one axis, and not its value.
  bool gives_indices = false;
  std::span<const od_instruction> prologue{};
  std::span<const od_value> prologue_inputs{};
};

class Reducer {
 public:
  Reducer(Setup& setup, const ReductionRequest& request);

  void run(const Call& call, std::span<const od_value> prologue_inputs = {}) const;

 private:
  struct Totals;
  struct Staging;

  void prepare_reading(const ReductionRequest& request, DType input);
  void prepare_storing(const ReductionRequest& request, TensorView input, TensorView output);

  Block read(const Tile& tile, Staging& staging) const;
  void fold(const Block& block, int64_t first_index, bool is_first, Totals& totals) const;
  void run_parts(const Call& call, Tile start, int64_t first, int64_t last) const;
  void merge_parts(const Call& call, Tile start, int64_t job) const;
  std::byte* saved_part(const Call& call, int64_t part) const;
  void store(Totals& totals, const Tile& tile) const;
  int64_t kept_in(const Tile& tile) const {
    return layout_.keeps_columns ? tile.columns : tile.rows;
  }

  /// That in which values are folded.
  DType dtype_;
  int64_t value_bytes_;
  ReductionLayout layout_;
  Folds folds_;
  std::optional<Locators> locators_;

  std::optional<TileProgram> prologue_;
  PlaneCopy pack_ = nullptr;
  /// Whether `folds_.each_row` does the prologue's work, and so reads the input where it lies.
  bool folds_prologue_ = false;

  /// From totals to results, unless they are the same.
  std::optional<Program> epilogue_;
  int64_t parts_per_value_ = 1;
  PlaneCopy scatter_ = nullptr;

  /// A part's saved totals are followed by its indices.
  size_t scratch_ = 0;
  int64_t saved_totals_bytes_ = 0;
  int64_t saved_bytes_ = 0;
};

}  // namespace opdock::cpu
