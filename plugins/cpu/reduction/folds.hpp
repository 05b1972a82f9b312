// The vector loops of reductions.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opdock/args/primitives/reduction.hpp"

namespace opdock::cpu {

/// Rows of adjacent elements.
struct Block {
  const std::byte* data;
  int64_t row_bytes;
  int64_t rows;
  int64_t columns;
};

/// Within these, a float sum is off by a few ULP and a row's number fits any lane.
inline constexpr int64_t kMostFoldedColumns = 8192;
inline constexpr int64_t kMostFoldedRows = 64;

/// Writes one result for each row, or for each column. Results and totals, here and below, are read
/// and written in whole vectors, and so need 64 bytes of room after them.
using Fold = void (*)(const Block& block, void* results);

/// Combines `more` into `totals`. A float sum keeps its rounding errors in `notes`, which start as
/// zeros, and an extreme leaves the former totals there.
using Absorb = void (*)(const void* more, void* totals, void* notes, int64_t count);

/// For each row or column whose extreme is not its `former` one, sets the index to `first` plus the
/// position at which the block first holds it. `former` may be null.
using Locate = void (*)(const Block& block, const void* extremes, const void* former, int64_t first,
                        int64_t* indices);

struct Folds {
  Fold each_row;
  Fold each_column;
  Absorb absorb;
};

struct Locators {
  Locate in_rows;
  Locate in_columns;
};

// Neither takes a half dtype. The folds of a mean are those of a sum.
Folds find_folds(ReduceOperation operation, DType dtype);
Locators find_locators(DType dtype);
/// Each row's sum of squares in float64, from float32 elements.
Fold find_wide_squares_fold();

}  // namespace opdock::cpu
