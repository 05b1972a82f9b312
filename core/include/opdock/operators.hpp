// Arithmetic and comparisons on tensors, element by element.
#pragma once

#include "opdock/ops.hpp"

namespace opdock {

inline Tensor operator+(const Operand& left, const Operand& right) { return ops::add(left, right); }
inline Tensor operator-(const Operand& left, const Operand& right) { return ops::sub(left, right); }
inline Tensor operator*(const Operand& left, const Operand& right) { return ops::mul(left, right); }
inline Tensor operator/(const Operand& left, const Operand& right) { return ops::div(left, right); }
inline Tensor operator-(const Tensor& input) { return ops::neg(input); }

inline Tensor operator<(const Operand& left, const Operand& right) {
  return ops::less(left, right);
}
inline Tensor operator<=(const Operand& left, const Operand& right) {
  return ops::less_equal(left, right);
}
inline Tensor operator>(const Operand& left, const Operand& right) {
  return ops::greater(left, right);
}
inline Tensor operator>=(const Operand& left, const Operand& right) {
  return ops::greater_equal(left, right);
}

}  // namespace opdock
