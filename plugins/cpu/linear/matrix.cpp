#include "plugins/cpu/linear/matrix.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/linear/matrix.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/linear/unrolling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

template <class T>
void copy_elements(Matrix<T> source, Rows<T> target, int64_t rows, int64_t columns) {
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column) {
      *target.from(row, column).data = *source.from(row, column).data;
    }
  }
}

/// For rows of at least one vector. The last vector of each overlaps the one before it.
template <class D, class T>
void copy_rows(D tag, Matrix<T> source, Rows<T> target, int64_t rows, int64_t columns) {
  const int64_t lanes = hn::Lanes(tag);
  const int64_t last = columns - lanes;
  for (int64_t row = 0; row < rows; ++row) {
    const T* from = source.from(row, 0).data;
    T* to = target.from(row, 0).data;
    for (int64_t column = 0; column < last; column += lanes) {
      hn::StoreU(hn::LoadU(tag, from + column), tag, to + column);
    }
    hn::StoreU(hn::LoadU(tag, from + last), tag, to + last);
  }
}

/// For a column stride of 2, and rows of more than one vector.
template <class D, class T>
void copy_alternate(D tag, Matrix<T> source, Rows<T> target, int64_t rows, int64_t columns) {
  const int64_t lanes = hn::Lanes(tag);
  const int64_t last = columns - lanes;
  for (int64_t row = 0; row < rows; ++row) {
    const T* from = source.from(row, 0).data;
    T* to = target.from(row, 0).data;
    for (int64_t column = 0; column < last; column += lanes) {
      const T* pair = from + (2 * column);
      hn::StoreU(hn::ConcatEven(tag, hn::LoadU(tag, pair + lanes), hn::LoadU(tag, pair)), tag,
                 to + column);
    }
    // One element early, since nothing may follow the row's last.
    const T* pair = from + (2 * last) - 1;
    hn::StoreU(hn::ConcatOdd(tag, hn::LoadU(tag, pair + lanes), hn::LoadU(tag, pair)), tag,
               to + last);
  }
}

HWY_INLINE void transpose_square(Matrix<float> source, Rows<float> target) {
  const hn::Full128<float> tag;
  const auto load = [&](int column)
                        OPDOCK_VECTOR_BODY { return hn::LoadU(tag, source.from(0, column).data); };
  const auto even_low = hn::InterleaveLower(tag, load(0), load(2));
  const auto odd_low = hn::InterleaveLower(tag, load(1), load(3));
  const auto even_high = hn::InterleaveUpper(tag, load(0), load(2));
  const auto odd_high = hn::InterleaveUpper(tag, load(1), load(3));
  hn::StoreU(hn::InterleaveLower(tag, even_low, odd_low), tag, target.from(0, 0).data);
  hn::StoreU(hn::InterleaveUpper(tag, even_low, odd_low), tag, target.from(1, 0).data);
  hn::StoreU(hn::InterleaveLower(tag, even_high, odd_high), tag, target.from(2, 0).data);
  hn::StoreU(hn::InterleaveUpper(tag, even_high, odd_high), tag, target.from(3, 0).data);
}

/// For a row stride of 1, and at least 4 rows and columns. The last squares overlap.
void transpose(Matrix<float> source, Rows<float> target, int64_t rows, int64_t columns) {
  constexpr int64_t kSide = 4;
  // A band fills cache lines of the target, unless so many of the source would evict each other.
  const int64_t width = source.column_stride % 512 == 0 ? kSide : 16;
  source.row_stride = 1;
  for (int64_t band = 0; band < columns; band += width) {
    const int64_t band_end = std::min(columns, band + width);
    for (int64_t next_row = 0; next_row < rows; next_row += kSide) {
      const int64_t row = std::min(next_row, rows - kSide);
      for (int64_t next_column = band; next_column < band_end; next_column += kSide) {
        const int64_t column = std::min(next_column, columns - kSide);
        transpose_square(source.from(row, column), target.from(row, column));
      }
    }
  }
}

template <class T>
void copy_any(const Matrix<T>& source, Rows<T> target, int64_t rows, int64_t columns) {
  const Tag<T> wide;
  const hn::Full128<T> narrow;
  constexpr int64_t kNarrow = 16 / sizeof(T);
  if (source.column_stride == 1 && source.row_stride == columns && target.stride == columns) {
    columns *= rows;
    rows = 1;
  }
  if constexpr (std::is_same_v<T, float>) {
    if (source.row_stride == 1 && source.column_stride != 1 && std::min(rows, columns) >= kNarrow) {
      transpose(source, target, rows, columns);
      return;
    }
  }
  if (source.column_stride == 1 && columns >= kLanes<T>) {
    copy_rows(wide, source, target, rows, columns);
  } else if (source.column_stride == 1 && columns >= kNarrow) {
    copy_rows(narrow, source, target, rows, columns);
  } else if (source.column_stride == 2 && columns > kLanes<T>) {
    copy_alternate(wide, source, target, rows, columns);
  } else if (source.column_stride == 2 && columns > kNarrow) {
    copy_alternate(narrow, source, target, rows, columns);
  } else {
    copy_elements(source, target, rows, columns);
  }
}

template <class T>
void fill(T* target, int64_t count, T value) {
  const auto repeated = hn::Set(Tag<T>(), value);
  for_vector_groups<T>(count, [&](int64_t first, auto access)
                                  OPDOCK_VECTOR_BODY { access.store(repeated, target + first); });
}

template <class T>
int64_t width_of_panel() {
  return 2 * kLanes<T>;
}

template <class T>
void pack(const Matrix<T>& matrix, int64_t rows, int64_t columns, T* panels, int64_t panel_stride) {
  constexpr int64_t kWidth = 2 * kLanes<T>;
  constexpr int64_t kRowsAhead = 8;
  const Tag<T> tag;
  const Matrix<T> source = matrix;
  const int64_t whole = source.column_stride == 1 ? columns / kWidth : 0;
  // Row by row, which is the order of the source in memory.
  for (int64_t row = 0; row < rows && whole > 0; ++row) {
    for (int64_t panel = 0; panel < whole; ++panel) {
      const T* from = source.data + (row * source.row_stride) + (panel * kWidth);
      T* to = panels + (panel * panel_stride) + (row * kWidth);
      __builtin_prefetch(from + (kRowsAhead * source.row_stride));
      hn::StoreU(hn::LoadU(tag, from), tag, to);
      hn::StoreU(hn::LoadU(tag, from + kLanes<T>), tag, to + kLanes<T>);
    }
  }
  for (int64_t panel = whole; panel * kWidth < columns; ++panel) {
    T* to = panels + (panel * panel_stride);
    const int64_t width = std::min(kWidth, columns - (panel * kWidth));
    if (width < kWidth) {
      fill(to, rows * kWidth, T{});
    }
    copy_any(source.from(0, panel * kWidth), Rows<T>{to, kWidth}, rows, width);
  }
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

template <class T>
void copy_matrix(const Matrix<T>& source, Rows<T> target, int64_t rows, int64_t columns) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(copy_any<T>)(source, target, rows, columns);
}

template <class T>
void fill_elements(T* target, int64_t count, T value) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(fill<T>)(target, count, value);
}

template <class T>
int64_t panel_width() {
  HWY_EXPORT_T(Table, width_of_panel<T>);
  return HWY_DYNAMIC_DISPATCH_T(Table)();
}

template <class T>
void pack_panels(const Matrix<T>& source, int64_t rows, int64_t columns, T* panels,
                 int64_t panel_stride) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(pack<T>)(source, rows, columns, panels, panel_stride);
}

template void copy_matrix(const Matrix<float>&, Rows<float>, int64_t, int64_t);
template void copy_matrix(const Matrix<double>&, Rows<double>, int64_t, int64_t);
template void fill_elements(float*, int64_t, float);
template void fill_elements(double*, int64_t, double);
template int64_t panel_width<float>();
template int64_t panel_width<double>();
template void pack_panels(const Matrix<float>&, int64_t, int64_t, float*, int64_t);
template void pack_panels(const Matrix<double>&, int64_t, int64_t, double*, int64_t);

}  // namespace opdock::cpu
#endif
