// Elements on the host, converted here so that no kernel takes part in judging a kernel.
#pragma once

#include <complex>
#include <string>
#include <vector>

#include "opdock/tensor.hpp"

namespace opdock::conformance {

using Number = std::complex<double>;

/// A floating-point format. That of a complex dtype is its parts'.
struct Format {
  int digits;
  int least_exponent;  // Of a normal number.
  double largest;

  static Format of(DType dtype);
  double roundoff() const { return std::ldexp(1.0, -digits); }
  /// The distance between neighbouring numbers around `value`.
  double spacing(double value) const;
  /// To nearest, with ties to even.
  double round(double value) const;
};

constexpr bool is_inexact(DType dtype) { return is_floating(dtype) || is_complex(dtype); }

/// Row-major, without gaps.
class Array {
 public:
  Array(DType dtype, const Dims& sizes);
  /// A copy of a tensor of any layout and device.
  explicit Array(const Tensor& tensor);

  DType dtype() const { return dtype_; }
  const Dims& sizes() const { return sizes_; }
  int64_t count() const { return count_; }
  std::byte* element(int64_t index) { return bytes_.data() + (index * bytes_of(dtype_)); }
  const std::byte* element(int64_t index) const {
    return bytes_.data() + (index * bytes_of(dtype_));
  }

  /// For floats and complex numbers. Setting rounds.
  Number number(int64_t index) const;
  void set_number(int64_t index, Number value);
  /// For every other dtype. Setting wraps, and a string is so many letters.
  int64_t integer(int64_t index) const;
  void set_integer(int64_t index, int64_t value);

  /// An element's value, and its place as in "[1, 2]".
  std::string describe(int64_t index) const;
  Dims position(int64_t index) const;

 private:
  DType dtype_;
  Dims sizes_;
  int64_t count_;
  std::vector<std::byte> bytes_;
};

/// Calls `visit(index, offset)` for each element in row-major order, with its offset in elements.
template <class Visit>
void for_each_offset(const Dims& sizes, const Dims& strides, const Visit& visit) {
  Dims position = Dims::filled(sizes.size(), 0);
  const int64_t count = product(sizes);
  for (int64_t index = 0, offset = 0; index < count; ++index) {
    visit(index, offset);
    for (int axis = sizes.size() - 1; axis >= 0; --axis) {
      offset += strides[axis];
      if (++position[axis] < sizes[axis]) {
        break;
      }
      offset -= strides[axis] * std::exchange(position[axis], 0);
    }
  }
}

}  // namespace opdock::conformance
