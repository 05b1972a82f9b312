// Views of matrices, and copies between their layouts. `T` is float or double.
#pragma once

#include <cstdint>

namespace opdock::cpu {

struct Interval {
  /// Part number `part` of [0, count), cut as evenly as it can be at multiples of `unit`.
  static Interval share(int64_t count, int64_t part, int64_t parts, int64_t unit = 1) {
    if (parts == 1) {
      return {0, count};
    }
    const int64_t units = (count + unit - 1) / unit;
    const int64_t first = units * part / parts * unit;
    const int64_t end = part + 1 == parts ? count : units * (part + 1) / parts * unit;
    return {first, end - first};
  }

  int64_t end() const { return first + count; }

  int64_t first = 0;
  int64_t count = 0;
};

template <class T>
struct Matrix {
  Matrix from(int64_t row, int64_t column) const {
    return {data + (row * row_stride) + (column * column_stride), row_stride, column_stride};
  }
  Matrix transposed() const { return {data, column_stride, row_stride}; }

  const T* data = nullptr;
  int64_t row_stride = 0;
  int64_t column_stride = 1;
};

/// A matrix to write, whose columns are adjacent.
template <class T>
struct Rows {
  Rows from(int64_t row, int64_t column) const { return {data + (row * stride) + column, stride}; }
  Matrix<T> matrix() const { return {data, stride, 1}; }

  T* data = nullptr;
  int64_t stride = 0;
};

template <class T>
void copy_matrix(const Matrix<T>& source, Rows<T> target, int64_t rows, int64_t columns);

template <class T>
void fill_elements(T* target, int64_t count, T value);

/// The columns in one panel of a product's right operand: two vectors on this machine.
template <class T>
int64_t panel_width();

/// Writes panels `panel_stride` apart, each [rows, panel_width], and pads the last with zeros.
template <class T>
void pack_panels(const Matrix<T>& source, int64_t rows, int64_t columns, T* panels,
                 int64_t panel_stride);

}  // namespace opdock::cpu
