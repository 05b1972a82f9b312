// The product of two blocks that fit in cache. Matrix products and convolutions are made of these.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "plugins/cpu/linear/matrix.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {

/// A sum is made in blocks of at most this many terms, which are then added in order.
inline constexpr int64_t kMaxBlockDepth = 512;

/// How many blocks a sum is cut into. Even an empty sum has one, which writes its zeros.
constexpr int64_t depth_blocks(int64_t depth) {
  return std::max<int64_t>(1, divide_up(depth, kMaxBlockDepth));
}

/// The columns of a right block such that it and the next one stay in the second-level cache.
template <class T>
int64_t block_columns(int64_t depth) {
  constexpr int64_t kBytes = 144 << 10;
  constexpr int64_t kMaxColumns = 512;
  const int64_t block_depth = std::max<int64_t>(1, divide_up(depth, depth_blocks(depth)));
  const int64_t columns = std::min(kMaxColumns, kBytes / (block_depth * int64_t{sizeof(T)}));
  return columns / panel_width<T>() * panel_width<T>();
}

/// What is done to sums while they are in registers: `maximum(x / divisor + addends, 0)`.
template <class T>
struct Finish {
  T divisor = 1;
  int addend_count = 0;
  /// Each has a column stride of 0 or 1.
  std::array<Matrix<T>, 2> addends{};
  bool rectifies = false;
};

template <class T>
struct BlockProduct {
  int64_t rows = 0;
  int64_t columns = 0;
  /// At most kMaxBlockDepth.
  int64_t depth = 0;

  Matrix<T> left{};
  /// When these are set, element (i, k) is `left.data[row_offsets[i] + depth_offsets[k]]`, and
  /// the strides of `left` are 0.
  const int64_t* row_offsets = nullptr;
  const int64_t* depth_offsets = nullptr;

  /// From `pack_panels`.
  const T* panels = nullptr;
  int64_t panel_stride = 0;
  /// Optional: the panels of the next block, which are fetched into cache meanwhile.
  const T* upcoming = nullptr;

  Rows<T> output{};
  /// Whether the output holds sums to add to.
  bool accumulates = false;
  /// Optional.
  const Finish<T>* finish = nullptr;
};

/// Each element is summed in order of depth, whatever its place in the block.
template <class T>
void multiply_block(const BlockProduct<T>& block);

/// The same for any depth, if the panels are packed for all of it.
template <class T>
void multiply_deep(const BlockProduct<T>& whole, int64_t depth);

/// For sums that were made elsewhere. The source has adjacent columns, and may be the target.
template <class T>
void finish_rows(const Finish<T>& finish, const Matrix<T>& source, Rows<T> target, int64_t rows,
                 int64_t columns);

}  // namespace opdock::cpu
