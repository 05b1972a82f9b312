#include "plugins/cpu/movement/plane.hpp"

#include <cstring>

#include "plugins/cpu/elements.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/movement/plane.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

template <class T>
HWY_INLINE T* element_at(std::byte* data, Steps steps, int64_t row, int64_t column) {
  return reinterpret_cast<T*>(data + (row * steps.row) + (column * steps.column));
}

template <class T>
HWY_INLINE const T* element_at(const std::byte* data, Steps steps, int64_t row, int64_t column) {
  return reinterpret_cast<const T*>(data + (row * steps.row) + (column * steps.column));
}

template <class T>
HWY_NOINLINE void copy_strided(const std::byte* source, Steps from, std::byte* target, Steps to,
                               int64_t rows, int64_t columns) {
  if (columns < std::min<int64_t>(rows, 8)) {
    std::swap(rows, columns);
    std::swap(from.row, from.column);
    std::swap(to.row, to.column);
  }
  for (int64_t row = 0; row < rows; ++row) {
    const std::byte* read = source + (row * from.row);
    std::byte* written = target + (row * to.row);
#pragma GCC unroll 4
    for (int64_t left = columns; left > 0; --left, read += from.column, written += to.column) {
      std::memcpy(written, read, sizeof(T));
    }
  }
}

/// Copies rows of at least `kChunk` bytes. The last chunk of a row overlaps the one before it.
template <int64_t kChunk>
HWY_INLINE void copy_chunks(const std::byte* source, int64_t from, std::byte* target, int64_t to,
                            int64_t rows, int64_t bytes) {
  if constexpr (kChunk > 1) {
    if (bytes < kChunk) {
      copy_chunks<kChunk / 2>(source, from, target, to, rows, bytes);
      return;
    }
  }
  const hn::FixedTag<uint8_t, kChunk> tag;
  for (; rows > 0; --rows, source += from, target += to) {
    const auto* read = reinterpret_cast<const uint8_t*>(source);
    auto* written = reinterpret_cast<uint8_t*>(target);
#pragma GCC unroll 2
    for (int64_t done = 0; done < bytes - kChunk; done += kChunk) {
      store(load(tag, read + done), tag, written + done);
    }
    store(load(tag, read + bytes - kChunk), tag, written + bytes - kChunk);
  }
}

void copy_rows(const std::byte* source, Steps from, std::byte* target, Steps to, int64_t rows,
               int64_t columns) {
  copy_chunks<kLanes<uint8_t>>(source, from.row, target, to.row, rows, columns * to.column);
}

/// Only whole cache lines are streamed: a partial one would have to be read after all.
void stream_rows(const std::byte* source, Steps from, std::byte* target, Steps to, int64_t rows,
                 int64_t columns) {
  constexpr int64_t kLine = 64;
  const Tag<uint8_t> tag;
  const int64_t bytes = columns * to.column;
  if (bytes < 4 * kLine) {
    copy_rows(source, from, target, to, rows, columns);
    return;
  }
  for (; rows > 0; --rows, source += from.row, target += to.row) {
    const auto first = static_cast<int64_t>(-reinterpret_cast<uintptr_t>(target) % kLine);
    const int64_t last = first + ((bytes - first) / kLine * kLine);
    std::memcpy(target, source, first);
    for (int64_t done = first; done < last; done += kLanes<uint8_t>) {
      hn::Stream(load(tag, reinterpret_cast<const uint8_t*>(source) + done), tag,
                 reinterpret_cast<uint8_t*>(target) + done);
    }
    std::memcpy(target + last, source + last, bytes - last);
  }
}

/// Fills each row with its one source element.
template <class T>
void repeat_in_rows(const std::byte* source, Steps from, std::byte* target, Steps to, int64_t rows,
                    int64_t columns) {
  const Tag<T> tag;
  if (columns < kLanes<T>) {
    copy_strided<T>(source, from, target, to, rows, columns);
    return;
  }
  for (int64_t row = 0; row < rows; ++row) {
    const auto value = hn::Set(tag, *element_at<T>(source, from, row, 0));
    T* written = element_at<T>(target, to, row, 0);
    for (int64_t column = 0; column < columns - kLanes<T>; column += kLanes<T>) {
      store(value, tag, written + column);
    }
    store(value, tag, written + columns - kLanes<T>);
  }
}

/// For a source whose rows run backward.
template <class T>
void reverse_rows(const std::byte* source, Steps from, std::byte* target, Steps to, int64_t rows,
                  int64_t columns) {
  const Tag<T> tag;
  if (columns < kLanes<T>) {
    copy_strided<T>(source, from, target, to, rows, columns);
    return;
  }
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t next = 0; next < columns; next += kLanes<T>) {
      const int64_t column = std::min(next, columns - kLanes<T>);
      store(hn::Reverse(tag, load(tag, element_at<T>(source, from, row, column + kLanes<T> - 1))),
            tag, element_at<T>(target, to, row, column));
    }
  }
}

/// Loads 16 bytes for each block of a vector, `step` bytes apart.
template <class D>
HWY_INLINE hn::Vec<D> load_blocks(D tag, const std::byte* source, int64_t step) {
  if constexpr (hn::MaxLanes(D()) * sizeof(hn::TFromD<D>) == 16) {
    return load(tag, reinterpret_cast<const hn::TFromD<D>*>(source));
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_blocks(half, source + step, step),
                       load_blocks(half, source, step));
  }
}

/// Transposes a square in each 16-byte block, by as many perfect shuffles as its side has bits.
template <class D, class T = hn::TFromD<D>>
HWY_INLINE void transpose_squares(D tag, const std::byte* source, int64_t from_column,
                                  std::byte* target, int64_t to_row) {
  constexpr int kSide = 16 / sizeof(T);
  std::array<hn::Vec<D>, kSide> lines;
#pragma GCC unroll 16
  for (int line = 0; line < kSide; ++line) {
    lines[line] = load_blocks(tag, source + (line * from_column), kSide * from_column);
  }
#pragma GCC unroll 4
  for (int span = 1; span < kSide; span *= 2) {
    const auto before = lines;
#pragma GCC unroll 8
    for (int line = 0; line < kSide / 2; ++line) {
      lines[2 * line] = hn::InterleaveLower(tag, before[line], before[line + (kSide / 2)]);
      lines[(2 * line) + 1] = hn::InterleaveUpper(tag, before[line], before[line + (kSide / 2)]);
    }
  }
#pragma GCC unroll 16
  for (int line = 0; line < kSide; ++line) {
    store(lines[line], tag, reinterpret_cast<T*>(target + (line * to_row)));
  }
}

/// For a source whose rows are adjacent, and a target whose columns are. Blocks at the edges
/// overlap their neighbours.
template <class T, int64_t kBytes = std::min<int64_t>(32, kLanes<uint8_t>)>
void transpose(const std::byte* source, Steps from, std::byte* target, Steps to, int64_t rows,
               int64_t columns) {
  constexpr int64_t kRows = 16 / sizeof(T);
  constexpr int64_t kColumns = kBytes / sizeof(T);
  if (rows < kRows || columns < kColumns) {
    (kBytes > 16 ? transpose<T, 16> : copy_strided<T>)(source, from, target, to, rows, columns);
    return;
  }
  // Both sides use a cache line whole before moving on: strides are often powers of two, and then
  // few lines stay cached.
  constexpr int64_t kLine = 64 / sizeof(T);
  for (int64_t band = 0; band < columns; band += kLine) {
    const int64_t band_end = std::min(columns, band + kLine);
    // The next band's columns lie too far apart for the processor to foresee.
    for (int64_t column = band_end; column < std::min(columns, band_end + kLine); ++column) {
      for (int64_t row = 0; row < rows; row += kLine) {
        __builtin_prefetch(element_at<std::byte>(source, from, row, column), 0, 2);
      }
    }
    for (int64_t next_row = 0; next_row < rows; next_row += kRows) {
      const int64_t row = std::min(next_row, rows - kRows);
      for (int64_t next_column = band; next_column < band_end; next_column += kColumns) {
        const int64_t column = std::min(next_column, columns - kColumns);
        transpose_squares(hn::FixedTag<T, kColumns>(),
                          element_at<std::byte>(source, from, row, column), from.column,
                          element_at<std::byte>(target, to, row, column), to.row);
      }
    }
  }
}

/// The same for a source whose rows are adjacent in reverse order.
template <class T>
void transpose_upward(const std::byte* source, Steps from, std::byte* target, Steps to,
                      int64_t rows, int64_t columns) {
  transpose<T>(source + ((rows - 1) * from.row), {-from.row, from.column},
               target + ((rows - 1) * to.row), {-to.row, to.column}, rows, columns);
}

/// A transposition that splits triples, such as the colours of pixels, into three rows.
template <class T>
void split_triples(const std::byte* source, Steps from, std::byte* target, Steps to, int64_t rows,
                   int64_t columns) {
  const Tag<T> tag;
  int64_t done = 0;
  for (; rows == 3 && done + kLanes<T> <= columns; done += kLanes<T>) {
    std::array<Vector<T>, 3> lines;
    hn::LoadInterleaved3(tag, element_at<T>(source, from, 0, done), lines[0], lines[1], lines[2]);
    for (int row = 0; row < 3; ++row) {
      store(lines[row], tag, element_at<T>(target, to, row, done));
    }
  }
  copy_strided<T>(source + (done * from.column), from, target + (done * to.column), to, rows,
                  columns - done);
}

template <class T>
void join_triples(const std::byte* source, Steps from, std::byte* target, Steps to, int64_t rows,
                  int64_t columns) {
  const Tag<T> tag;
  int64_t done = 0;
  for (; columns == 3 && done + kLanes<T> <= rows; done += kLanes<T>) {
    hn::StoreInterleaved3(load(tag, element_at<T>(source, from, done, 0)),
                          load(tag, element_at<T>(source, from, done, 1)),
                          load(tag, element_at<T>(source, from, done, 2)), tag,
                          element_at<T>(target, to, done, 0));
  }
  copy_strided<T>(source + (done * from.row), from, target + (done * to.row), to, rows - done,
                  columns);
}

PlaneCopy find_strided(int64_t bytes) {
  return visit_unsigned_and<std::complex<double>>(
      bits_dtype(bytes), []<class T>() -> PlaneCopy { return copy_strided<T>; });
}

PlaneCopy find_copy(int64_t bytes, Steps from, Steps to, bool bypass_cache) {
  if (to.column == bytes && from.column == bytes) {
    return bypass_cache ? stream_rows : copy_rows;
  }
  if (to.column != bytes || bytes > 8 ||
      (from.column != 0 && from.column != -bytes && std::abs(from.row) != bytes)) {
    return find_strided(bytes);
  }
  return visit_unsigned_and(bits_dtype(bytes), [&]<class T>() -> PlaneCopy {
    if (from.column == 0) {
      return repeat_in_rows<T>;
    }
    if (from.column == -bytes) {
      return reverse_rows<T>;
    }
    if (from.row < 0) {
      return transpose_upward<T>;
    }
    if (from.column == 3 * bytes) {
      return split_triples<T>;
    }
    return to.row == 3 * bytes ? join_triples<T> : transpose<T>;
  });
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(find_copy);
HWY_EXPORT(find_strided);

PlaneCopy find_plane_copy(int64_t element_bytes, Steps from, Steps to) {
  return HWY_DYNAMIC_DISPATCH(find_copy)(element_bytes, from, to, false);
}

PlaneCopy find_uncached_plane_copy(int64_t element_bytes, Steps from, Steps to) {
  return HWY_DYNAMIC_DISPATCH(find_copy)(element_bytes, from, to, true);
}

PlaneCopy find_strided_copy(int64_t element_bytes) {
  return HWY_DYNAMIC_DISPATCH(find_strided)(element_bytes);
}

}  // namespace opdock::cpu
#endif
