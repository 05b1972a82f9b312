#include "plugins/cpu/linear/block.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/linear/block.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/linear/unrolling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

/// Six rows of two vectors, two of the right operand and one of the left fill AVX2's registers.
constexpr int kStripRows = 6;

/// Sums that are held in registers.
template <class T, int kRows, int kVectors>
struct SumTile {
  template <class Body>
  HWY_INLINE void each(const Body& body) {
    unrolled<kRows * kVectors>([&](int index) OPDOCK_VECTOR_BODY {
      body(sums[index], index / kVectors, index % kVectors * kLanes<T>);
    });
  }

  template <class Access>
  HWY_INLINE void add(Matrix<T> addend, Access access) {
    if (addend.column_stride == 0) {
      each([&](auto& sum, int row, int64_t /*column*/) OPDOCK_VECTOR_BODY {
        sum = hn::Add(sum, hn::Set(Tag<T>(), addend.data[row * addend.row_stride]));
      });
    } else {
      each([&](auto& sum, int row, int64_t column) OPDOCK_VECTOR_BODY {
        sum = hn::Add(sum, access.load(addend.data + (row * addend.row_stride) + column));
      });
    }
  }

  template <class Access>
  HWY_INLINE void apply(const Finish<T>& finish, int64_t row, int64_t column, Access access) {
    const Tag<T> tag;
    if (finish.divisor != 1) {
      const auto divisor = hn::Set(tag, finish.divisor);
      each([&](auto& sum, int, int64_t) OPDOCK_VECTOR_BODY { sum = hn::Div(sum, divisor); });
    }
    for (int index = 0; index < finish.addend_count; ++index) {
      add(finish.addends[index].from(row, column), access);
    }
    if (finish.rectifies) {
      // A comparison, because the hardware's maximum drops NaN.
      each([&](auto& sum, int, int64_t)
               OPDOCK_VECTOR_BODY { sum = hn::IfThenZeroElse(hn::Le(sum, hn::Zero(tag)), sum); });
    }
  }

  template <class Access>
  HWY_INLINE void load(Matrix<T> source, Access access) {
    each([&](auto& sum, int row, int64_t column)
             OPDOCK_VECTOR_BODY { sum = access.load(source.from(row, 0).data + column); });
  }

  template <class Access>
  HWY_INLINE void store(Rows<T> target, Access access) {
    each([&](auto& sum, int row, int64_t column)
             OPDOCK_VECTOR_BODY { access.store(sum, target.from(row, column).data); });
  }

  /// Ends the tile of `block` that starts at this row and column.
  template <class Access>
  HWY_INLINE void write(const BlockProduct<T>& block, int64_t row, int64_t column, Access access) {
    const Rows<T> output = block.output.from(row, column);
    if (block.accumulates) {
      add(output.matrix(), access);
    }
    if (block.finish != nullptr) {
      apply(*block.finish, row, column, access);
    }
    store(output, access);
  }

  Vector<T> sums[kRows * kVectors];
};

/// A few rows of a block, which stay in the first-level cache while all its panels pass.
template <class T>
struct Strip {
  int64_t first_row = 0;
  std::array<const T*, kStripRows> rows{};
  /// What is fetched into cache meanwhile: where that starts, and the bytes that it moves for each
  /// panel and for every two steps of depth.
  const char* fetched;
  int64_t fetch_panel_step;
  int64_t fetch_step;
};

template <int kRows, int kVectors, bool kIndexed, class T>
HWY_INLINE SumTile<T, kRows, kVectors> multiply_tile(const BlockProduct<T>& block,
                                                     const Strip<T>& strip, int64_t number) {
  const Tag<T> tag;
  SumTile<T, kRows, kVectors> tile;
  tile.each([&](auto& sum, int, int64_t) OPDOCK_VECTOR_BODY { sum = hn::Zero(tag); });
  const T* panel = block.panels + (number * block.panel_stride);
  const auto step = [&](int64_t position) OPDOCK_VECTOR_BODY {
    const int64_t offset = kIndexed ? block.depth_offsets[position] : position;
    tile.each([&](auto& sum, int row, int64_t column) OPDOCK_VECTOR_BODY {
      sum = hn::MulAdd(hn::Set(tag, strip.rows[row][offset]), hn::LoadU(tag, panel + column), sum);
    });
    panel += 2 * kLanes<T>;
  };
  const char* fetched = strip.fetched + (number * strip.fetch_panel_step);
  int64_t position = 0;
  for (; position + 2 <= block.depth; position += 2) {
    __builtin_prefetch(fetched, 0, 2);
    fetched += strip.fetch_step;
    step(position);
    step(position + 1);
  }
  if (position < block.depth) {
    step(position);
  }
  return tile;
}

/// Ends a tile that is narrower than a panel, from a copy of its sums.
template <class T>
HWY_NOINLINE void write_edge(const BlockProduct<T>& block, Matrix<T> sums, Interval rows,
                             int64_t column) {
  for (int64_t row = 0; row < rows.count; ++row) {
    for_vector_groups<T>(block.columns - column,
                         [&](int64_t first, auto access) OPDOCK_VECTOR_BODY {
                           SumTile<T, 1, 1> tile;
                           tile.load(sums.from(row, first), WholeVectors<1>());
                           tile.write(block, rows.first + row, column + first, access);
                         });
  }
}

/// Starts to fetch what a tile will read and write when its sums are done.
template <int kRows, class T>
HWY_INLINE void fetch_tile(const BlockProduct<T>& block, int64_t first_row, int64_t column) {
  const auto fetch = [&](Matrix<T> matrix) OPDOCK_VECTOR_BODY {
    unrolled<kRows>([&](int row) OPDOCK_VECTOR_BODY {
      __builtin_prefetch(matrix.from(first_row + row, column).data);
    });
  };
  fetch(block.output.matrix());
  if (block.finish != nullptr && block.finish->addend_count > 0) {
    fetch(block.finish->addends[block.finish->addend_count - 1]);
  }
}

template <int kRows, bool kIndexed, class T>
HWY_NOINLINE void multiply_strip(const BlockProduct<T>& block, const Strip<T>& strip) {
  constexpr int64_t kWidth = 2 * kLanes<T>;
  HWY_ALIGN std::array<T, kRows * kWidth> spilled;
  const Rows<T> edge{spilled.data(), kWidth};
  int64_t column = 0;
  for (; column + kLanes<T> < block.columns; column += kWidth) {
    fetch_tile<kRows>(block, strip.first_row, column);
    auto tile = multiply_tile<kRows, 2, kIndexed>(block, strip, column / kWidth);
    if (column + kWidth <= block.columns) {
      tile.write(block, strip.first_row, column, WholeVectors<2>());
    } else {
      tile.store(edge, WholeVectors<2>());
      write_edge(block, edge.matrix(), {strip.first_row, kRows}, column);
    }
  }
  if (column < block.columns) {
    multiply_tile<kRows, 1, kIndexed>(block, strip, column / kWidth).store(edge, WholeVectors<1>());
    write_edge(block, edge.matrix(), {strip.first_row, kRows}, column);
  }
}

template <bool kIndexed, class T>
constexpr std::array<void (*)(const BlockProduct<T>&, const Strip<T>&), kStripRows> kStripsByHeight{
    multiply_strip<1, kIndexed, T>, multiply_strip<2, kIndexed, T>, multiply_strip<3, kIndexed, T>,
    multiply_strip<4, kIndexed, T>, multiply_strip<5, kIndexed, T>, multiply_strip<6, kIndexed, T>};

/// Each strip fetches its share of the upcoming panels, or without those the next strip's rows.
template <class T>
Strip<T> first_strip(const BlockProduct<T>& block, int64_t strips) {
  constexpr int64_t kBytes = sizeof(T);
  constexpr int64_t kWidth = 2 * kLanes<T>;
  if (block.upcoming != nullptr) {
    return {.fetched = reinterpret_cast<const char*>(block.upcoming),
            .fetch_panel_step = block.panel_stride * kBytes,
            .fetch_step = divide_up(2 * kWidth * kBytes, strips)};
  }
  const bool is_dense = strips > 1 && block.left.row_stride == block.depth;
  const int64_t step =
      is_dense ? divide_up(2 * kStripRows * kBytes, divide_up(block.columns, kWidth)) : 0;
  return {.fetched = reinterpret_cast<const char*>(block.left.from(kStripRows, 0).data),
          .fetch_panel_step = step * (block.depth / 2),
          .fetch_step = step};
}

template <class T>
void multiply(const BlockProduct<T>& block) {
  std::array<T, kStripRows * kMaxBlockDepth> gathered;
  const bool is_indexed = block.depth_offsets != nullptr;
  const auto& by_height = is_indexed ? kStripsByHeight<true, T> : kStripsByHeight<false, T>;
  const int64_t strips = divide_up(block.rows, kStripRows);
  Strip<T> strip = first_strip(block, strips);
  for (int64_t left = strips; left > 0; --left) {
    // The last strips share their rows, since one of under four rows waits on its own sums.
    const int64_t remaining = block.rows - strip.first_row;
    const int64_t height = left > 3 ? kStripRows : divide_up(remaining, left);
    Matrix<T> source = block.left.from(strip.first_row, 0);
    if (!is_indexed && source.column_stride != 1 && block.depth > 1) {
      const Rows<T> copy{gathered.data(), kMaxBlockDepth};
      copy_matrix(source, copy, height, block.depth);
      source = copy.matrix();
    }
    for (int64_t row = 0; row < height; ++row) {
      strip.rows[row] = is_indexed ? block.left.data + block.row_offsets[strip.first_row + row]
                                   : source.from(row, 0).data;
    }
    by_height[height - 1](block, strip);
    strip.first_row += height;
    strip.fetched += block.upcoming != nullptr
                         ? strip.fetch_step * (block.depth / 2)
                         : height * block.left.row_stride * int64_t{sizeof(T)};
  }
}

template <class T>
void finish_all(const Finish<T>& shared, const Matrix<T>& source, Rows<T> target, int64_t rows,
                int64_t columns) {
  // A copy, which no store can be suspected of changing.
  const Finish<T> finish = shared;
  for (int64_t row = 0; row < rows; ++row) {
    for_vector_groups<T, 4>(columns,
                            [&]<class Access>(int64_t column, Access access) OPDOCK_VECTOR_BODY {
                              SumTile<T, 1, Access::kVectors> tile;
                              tile.load(source.from(row, column), access);
                              tile.apply(finish, row, column, access);
                              tile.store(target.from(row, column), access);
                            });
  }
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

template <class T>
void multiply_block(const BlockProduct<T>& block) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(multiply<T>)(block);
}

template <class T>
void multiply_deep(const BlockProduct<T>& whole, int64_t depth) {
  const int64_t parts = depth_blocks(depth);
  BlockProduct<T> block = whole;
  for (int64_t part = 0; part < parts; ++part) {
    const bool is_last = part + 1 == parts;
    block.depth = Interval::share(depth, part, parts).count;
    block.upcoming = is_last ? whole.upcoming : block.panels + (block.depth * panel_width<T>());
    block.finish = is_last ? whole.finish : nullptr;
    multiply_block(block);
    block.left = block.left.from(0, block.depth);
    block.depth_offsets += block.depth_offsets != nullptr ? block.depth : 0;
    block.panels = block.upcoming;
    block.accumulates = true;
  }
}

template <class T>
void finish_rows(const Finish<T>& finish, const Matrix<T>& source, Rows<T> target, int64_t rows,
                 int64_t columns) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(finish_all<T>)(finish, source, target, rows, columns);
}

template void multiply_block(const BlockProduct<float>&);
template void multiply_block(const BlockProduct<double>&);
template void multiply_deep(const BlockProduct<float>&, int64_t);
template void multiply_deep(const BlockProduct<double>&, int64_t);
template void finish_rows(const Finish<float>&, const Matrix<float>&, Rows<float>, int64_t,
                          int64_t);
template void finish_rows(const Finish<double>&, const Matrix<double>&, Rows<double>, int64_t,
                          int64_t);

}  // namespace opdock::cpu
#endif
