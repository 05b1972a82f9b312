// A call of `matmul` in cuBLAS's terms: D = max(alpha op(A) op(B) + C + bias, 0), column-major.
//
// A row-major matrix is its column-major transpose, so A is the right operand and B the left.
#pragma once

#include <optional>

#include "opdock/plugin/kernel.hpp"

namespace opdock::cublas {

/// A strided batch of column-major matrices, as they lie in memory.
struct Matrices {
  int64_t rows = 1;
  int64_t columns = 1;
  int64_t leading = 1;
  int64_t batch_stride = 0;
  bool is_transposed = false;
  /// For each axis of `Problem::launches`.
  Dims launch_strides{};
};

struct Problem {
  DType dtype = float32;
  Matrices a{};
  Matrices b{};
  Matrices d{};  // C has the same layout.
  int64_t batch = 1;
  /// The batch axes that one stride does not cover. Each index into them is a call of cuBLAS.
  Dims launches{};
  double alpha = 1;
  /// Positions in `epilogue_inputs`.
  std::optional<int> c{};
  std::optional<int> bias{};
  bool rectifies = false;
};

/// Declines a call that has no such form.
Problem problem_of(const Setup& setup);

}  // namespace opdock::cublas
