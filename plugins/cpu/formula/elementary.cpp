// Vector loops of the elementary functions.
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/formula/loop.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/formula/elementary.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/exponentials-inl.hpp"
#include "plugins/cpu/formula/loop-inl.hpp"
#include "plugins/cpu/formula/trigonometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

OPDOCK_VECTOR_FUNCTION(Exp, V x) { return exp(x); }
OPDOCK_VECTOR_FUNCTION(Log, V x) { return log(x); }
OPDOCK_VECTOR_FUNCTION(Tanh, V x) { return tanh(x); }
OPDOCK_VECTOR_FUNCTION(Sigmoid, V x) { return sigmoid(x); }
OPDOCK_VECTOR_FUNCTION(Erf, V x) { return erf(x); }
OPDOCK_VECTOR_FUNCTION(Erfc, V x) { return erfc(x); }
OPDOCK_VECTOR_FUNCTION(Exp2, V x) { return exp2(x); }
OPDOCK_VECTOR_FUNCTION(Expm1, V x) { return expm1(x); }
OPDOCK_VECTOR_FUNCTION(Log2, V x) { return log2(x); }
OPDOCK_VECTOR_FUNCTION(Log10, V x) { return log10(x); }
OPDOCK_VECTOR_FUNCTION(Log1P, V x) { return log1p(x); }
OPDOCK_VECTOR_FUNCTION(Sin, V x) { return sin(x); }
OPDOCK_VECTOR_FUNCTION(Cos, V x) { return cos(x); }
OPDOCK_VECTOR_FUNCTION(Tan, V x) { return tan(x); }
OPDOCK_VECTOR_FUNCTION(Asin, V x) { return asin(x); }
OPDOCK_VECTOR_FUNCTION(Acos, V x) { return acos(x); }
OPDOCK_VECTOR_FUNCTION(Atan, V x) { return atan(x); }
OPDOCK_VECTOR_FUNCTION(Sinh, V x) { return sinh(x); }
OPDOCK_VECTOR_FUNCTION(Cosh, V x) { return cosh(x); }
OPDOCK_VECTOR_FUNCTION(Asinh, V x) { return asinh(x); }
OPDOCK_VECTOR_FUNCTION(Acosh, V x) { return acosh(x); }
OPDOCK_VECTOR_FUNCTION(Atanh, V x) { return atanh(x); }
OPDOCK_VECTOR_FUNCTION(Atan2, V x, V y) { return atan2(x, y); }
OPDOCK_VECTOR_FUNCTION(Hypot, V x, V y) { return hypot(x, y); }
OPDOCK_VECTOR_FUNCTION(Ldexp, V x, V y) { return ldexp(x, y); }
OPDOCK_VECTOR_FUNCTION(Power, V x, V y) { return pow(x, y); }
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
    compact_loop<Power, T, T, T>(operands, output, count);
  }
}

template <class T>
Loop find_trigonometric(od_function function) {
  switch (function) {
    case OD_FN_SIN:
      return compact_loop<Sin, T, T>;
    case OD_FN_COS:
      return compact_loop<Cos, T, T>;
    case OD_FN_TAN:
      return compact_loop<Tan, T, T>;
    case OD_FN_ASIN:
      return compact_loop<Asin, T, T>;
    case OD_FN_ACOS:
      return compact_loop<Acos, T, T>;
    case OD_FN_ATAN:
      return compact_loop<Atan, T, T>;
    case OD_FN_SINH:
      return compact_loop<Sinh, T, T>;
    case OD_FN_COSH:
      return compact_loop<Cosh, T, T>;
    case OD_FN_ASINH:
      return compact_loop<Asinh, T, T>;
    case OD_FN_ACOSH:
      return compact_loop<Acosh, T, T>;
    case OD_FN_ATANH:
      return compact_loop<Atanh, T, T>;
    case OD_FN_ATAN2:
      return compact_loop<Atan2, T, T, T>;
    case OD_FN_HYPOT:
      return compact_loop<Hypot, T, T, T>;
    default:
      return nullptr;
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
    case OD_FN_EXP2:
      return compact_loop<Exp2, T, T>;
    case OD_FN_EXPM1:
      return compact_loop<Expm1, T, T>;
    case OD_FN_LOG2:
      return compact_loop<Log2, T, T>;
    case OD_FN_LOG10:
      return compact_loop<Log10, T, T>;
    case OD_FN_LOG1P:
      return compact_loop<Log1P, T, T>;
    case OD_FN_LDEXP:
      return compact_loop<Ldexp, T, T, T>;
    default:
      return find_trigonometric<T>(function);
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
