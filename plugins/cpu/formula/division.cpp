// Vector loops of whole quotients and their remainders.
#include "plugins/cpu/formula/division.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/formula/loop.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/formula/division.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/lanes-inl.hpp"
#include "plugins/cpu/formula/loop-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

/// The result of `kFunction`, given the quotient that is rounded toward zero and its remainder.
template <od_function kFunction, class V>
HWY_INLINE V settle(V quotient, V remainder, V divisor) {
  if constexpr (kFunction == OD_FN_TRUNCATE_DIV || kFunction == OD_FN_FMOD) {
    return kFunction == OD_FN_FMOD ? remainder : quotient;
  } else {
    const auto overshoots =
        hn::AndNot(hn::Eq(remainder, splat<V>(0)), hn::IsNegative(hn::Xor(remainder, divisor)));
    return kFunction == OD_FN_FLOOR_MOD
               ? hn::IfThenElse(overshoots, hn::Add(remainder, divisor), remainder)
               : hn::IfThenElse(overshoots, hn::Sub(quotient, splat<V>(1)), quotient);
  }
}

/// A fused multiply-add gives the exact remainder, while the quotient has digits to spare.
template <od_function kFunction>
struct FloatDivision {
  template <class V, class T = hn::TFromV<V>>
  HWY_INLINE V operator()(V x, V y) const {
    const V size = hn::Abs(y);
    V quotient = hn::Trunc(hn::Div(hn::Abs(x), size));
    V remainder = hn::NegMulAdd(quotient, size, hn::Abs(x));
    const auto rounded_up = hn::Lt(remainder, splat<V>(0));
    quotient = hn::Sub(quotient, hn::IfThenElseZero(rounded_up, splat<V>(1)));
    remainder = hn::Add(remainder, hn::IfThenElseZero(rounded_up, size));
    const V result =
        settle<kFunction>(hn::CopySign(quotient, hn::Xor(x, y)), hn::CopySign(remainder, x), y);
    const auto is_hard =
        hn::Or(beyond(quotient, 0.5 / std::numeric_limits<T>::epsilon()), hn::IsInf(y));
    return patched(kFunction == OD_FN_FLOOR_MOD ? hn::CopySign(result, y) : result, is_hard,
                   divide<kFunction, T>, x, y);
  }
};

HWY_INLINE Doubles ratio(Doubles x, Doubles y) { return hn::Div(x, y); }

/// A double has so many more digits than an int32 that its quotient truncates exactly.
template <od_function kFunction>
struct IntegerDivision {
  template <class V>
  HWY_INLINE V operator()(V x, V y) const {
    // The most negative number over -1 wraps, where the conversion would saturate.
    const V quotient = hn::IfThenElse(hn::Eq(y, splat<V>(-1)), hn::Neg(x), in_doubles<ratio>(x, y));
    return settle<kFunction>(quotient, hn::Sub(x, hn::Mul(quotient, y)), y);
  }
};

/// A zero is left to the scalar loop, which reports it.
template <od_function kFunction>
void integer_loop(const Operand* operands, Target output, int64_t count) {
  const std::span divisors(static_cast<const int32_t*>(operands[1].data),
                           operands[1].repeats ? 1 : count);
  int32_t zeros = 0;
  for (const int32_t divisor : divisors) {
    zeros |= divisor == 0 ? 1 : 0;
  }
  const Loop loop = zeros != 0
                        ? find_scalar_loop(kFunction, int32)
                        : compact_loop<IntegerDivision<kFunction>, int32_t, int32_t, int32_t>;
  loop(operands, output, count);
}

template <od_function kFunction>
Loop find_division(DType dtype) {
  if constexpr (HWY_NATIVE_FMA != 0 && kFunction != OD_FN_TRUNCATE_DIV) {
    if (is_floating(dtype)) {
      return dtype == float32 ? compact_loop<FloatDivision<kFunction>, float, float, float>
                              : compact_loop<FloatDivision<kFunction>, double, double, double>;
    }
  }
  return dtype == int32 ? integer_loop<kFunction> : nullptr;
}

Loop find_loop(od_function function, DType dtype) {
  switch (function) {
    case OD_FN_TRUNCATE_DIV:
      return find_division<OD_FN_TRUNCATE_DIV>(dtype);
    case OD_FN_FLOOR_DIVIDE:
      return find_division<OD_FN_FLOOR_DIVIDE>(dtype);
    case OD_FN_FMOD:
      return find_division<OD_FN_FMOD>(dtype);
    case OD_FN_FLOOR_MOD:
      return find_division<OD_FN_FLOOR_MOD>(dtype);
    default:
      return nullptr;
  }
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(find_loop);

Loop find_division_loop(od_function function, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_loop)(function, dtype);
}

}  // namespace opdock::cpu
#endif
