#pragma once

#include <algorithm>
#include <complex>
#include <cstdint>

namespace opdock::lapack {

template <class T>
using Real = decltype(std::real(T()));

template <class T>
inline constexpr bool kIsComplex = !std::is_same_v<T, Real<T>>;

template <class T>
T conjugate(T value) {
  if constexpr (kIsComplex<T>) {
    return std::conj(value);
  } else {
    return value;
  }
}

/// A row-major block of memory. LAPACK, which is column-major, sees its transpose.
template <class T>
struct Matrix {
  Matrix(T* first, int64_t height, int64_t width) : Matrix(first, height, width, width) {}
  Matrix(T* first, int64_t height, int64_t width, int64_t step)
      : data(first), rows(height), columns(width), stride(step) {}

  T* operator[](int64_t row) const { return data + (row * stride); }

  /// All that lies from one element on, or as much of that as the limits allow.
  Matrix block(int64_t row, int64_t column, int64_t most_rows = INT64_MAX,
               int64_t most_columns = INT64_MAX) const {
    return {(*this)[row] + column, std::min(rows - row, most_rows),
            std::min(columns - column, most_columns), stride};
  }

  Matrix some_columns(int64_t first, int64_t most) const { return block(0, first, rows, most); }
  int64_t count() const { return rows * columns; }
  int64_t steps() const { return std::min(rows, columns); }

  T* data;
  int64_t rows;
  int64_t columns;
  int64_t stride;
};

template <class T>
void copy(const Matrix<T>& from, const Matrix<T>& to) {
  if (from.stride == from.columns && to.stride == from.columns) {
    std::copy_n(from.data, from.count(), to.data);
    return;
  }
  for (int64_t row = 0; row < from.rows; ++row) {
    std::copy_n(from[row], from.columns, to[row]);
  }
}

template <class T>
void transpose(const Matrix<T>& from, const Matrix<T>& to) {
  // A few rows at a time, since a long stride maps many to one set of the cache.
  constexpr int64_t kRows = 8;
  int64_t first = 0;
  for (; first + kRows <= from.rows; first += kRows) {
    for (int64_t column = 0; column < from.columns; ++column) {
      for (int64_t row = 0; row < kRows; ++row) {
        to[column][first + row] = from[first + row][column];
      }
    }
  }
  for (; first < from.rows; ++first) {
    for (int64_t column = 0; column < from.columns; ++column) {
      to[column][first] = from[first][column];
    }
  }
}

template <class T>
void subtract_multiple(T* __restrict target, T factor, const T* __restrict source, int64_t count) {
  for (int64_t index = 0; index < count; ++index) {
    target[index] -= factor * source[index];
  }
}

}  // namespace opdock::lapack
