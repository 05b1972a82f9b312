// Vector loops of the elementary functions.
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/formula/loop.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/formula/elementary.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/elementary-inl.hpp"
#include "plugins/cpu/formula/loop-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

OPDOCK_VECTOR_FUNCTION(Exp, V x) { return exp(x); }
OPDOCK_VECTOR_FUNCTION(Log, V x) { return log(x); }
OPDOCK_VECTOR_FUNCTION(Tanh, V x) { return tanh(x); }
OPDOCK_VECTOR_FUNCTION(Sigmoid, V x) { return sigmoid(x); }
OPDOCK_VECTOR_FUNCTION(Erf, V x) { return erf(x); }
OPDOCK_VECTOR_FUNCTION(Erfc, V x) { return erfc(x); }
OPDOCK_VECTOR_FUNCTION(Power, V x, V y) { return sleef::pow(x, y); }
OPDOCK_VECTOR_FUNCTION(Square, V x) { return hn::Mul(x, x); }
OPDOCK_VECTOR_FUNCTION(Cube, V x) { return hn::Mul(hn::Mul(x, x), x); }

/// The exponent may be a scalar that changes between runs, so the shortcuts are chosen here.
template <class T>
void power_loop(const Operand* operands, Target output, int64_t count) {
  const T exponent = operands[1].repeats ? *static_cast<const T*>(operands[1].data) : 0;
  if (exponent == 2) {
    vector_loop<Square, T, T>(operands, output, count);
  } else if (exponent == 3) {
    vector_loop<Cube, T, T>(operands, output, count);
  } else {
    vector_loop<Power, T, T, T>(operands, output, count);
  }
}

template <class T>
Loop find_floating(od_function function) {
  switch (function) {
    case OD_FN_POW:
      return power_loop<T>;
    case OD_FN_EXP:
      return vector_loop<Exp, T, T>;
    case OD_FN_LOG:
      return vector_loop<Log, T, T>;
    case OD_FN_TANH:
      return vector_loop<Tanh, T, T>;
    case OD_FN_SIGMOID:
      return vector_loop<Sigmoid, T, T>;
    case OD_FN_ERF:
      return vector_loop<Erf, T, T>;
    case OD_FN_ERFC:
      return vector_loop<Erfc, T, T>;
    default:
      return nullptr;
  }
}

Loop find_loop(od_function function, DType dtype) {
  if (dtype == float32) {
    return find_floating<float>(function);
  }
  return dtype == float64 ? find_floating<double>(function) : nullptr;
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(find_loop);

Loop find_elementary_loop(od_function function, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_loop)(function, dtype);
}

}  // namespace opdock::cpu
#endif
