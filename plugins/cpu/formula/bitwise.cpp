// Vector loops of the functions of bits, and of gcd, which works on bits.
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/formula/loop.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/formula/bitwise.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/loop-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

template <class V>
constexpr hn::TFromV<V> kLastBit = (8 * sizeof(hn::TFromV<V>)) - 1;

template <class V>
HWY_INLINE V last_bit() {
  return hn::Set(hn::DFromV<V>(), kLastBit<V>);
}

OPDOCK_VECTOR_FUNCTION(BitwiseAnd, V x, V y) { return hn::And(x, y); }
OPDOCK_VECTOR_FUNCTION(BitwiseOr, V x, V y) { return hn::Or(x, y); }
OPDOCK_VECTOR_FUNCTION(BitwiseXor, V x, V y) { return hn::Xor(x, y); }
OPDOCK_VECTOR_FUNCTION(PopulationCount, V x) { return hn::PopulationCount(x); }

// The lanes are unsigned, so a negative count is a large one.
OPDOCK_VECTOR_FUNCTION(ShiftLeft, V x, V count) {
  return hn::IfThenZeroElse(hn::Gt(count, last_bit<V>()),
                            hn::Shl(x, hn::And(count, last_bit<V>())));
}

OPDOCK_VECTOR_FUNCTION(ShiftRight, V x, V count) {
  return hn::IfThenZeroElse(hn::Gt(count, last_bit<V>()),
                            hn::Shr(x, hn::And(count, last_bit<V>())));
}

OPDOCK_VECTOR_FUNCTION(ShiftRightWithSign, V x, V count) {
  const hn::DFromV<V> tag;
  const V sign =
      hn::BitCast(tag, hn::BroadcastSignBit(hn::BitCast(hn::RebindToSigned<decltype(tag)>(), x)));
  return hn::Xor(ShiftRight()(hn::Xor(x, sign), count), sign);
}

template <class V>
HWY_INLINE V twos_in(V x) {
  return hn::And(hn::TrailingZeroCount(x), last_bit<V>());
}

// Stein's method: without their factors of two, the larger number gives way to the difference.
OPDOCK_VECTOR_FUNCTION(CommonDivisor, V x, V y) {
  const hn::DFromV<V> tag;
  V kept = hn::Max(x, y);
  V rest = hn::Min(x, y);
  kept = hn::Shr(kept, twos_in(kept));
  for (auto is_done = hn::Eq(rest, hn::Zero(tag)); !hn::AllTrue(tag, is_done);
       is_done = hn::Eq(rest, hn::Zero(tag))) {
    const V odd = hn::IfThenElse(is_done, kept, hn::Shr(rest, twos_in(rest)));
    rest = hn::AbsDiff(odd, kept);
    kept = hn::Min(odd, kept);
  }
  return hn::Shl(kept, twos_in(hn::Or(x, y)));
}

OPDOCK_VECTOR_FUNCTION(CommonDivisorWithSign, V x, V y) {
  const hn::DFromV<V> tag;
  const hn::RebindToSigned<decltype(tag)> integers;
  return CommonDivisor()(hn::BitCast(tag, hn::Abs(hn::BitCast(integers, x))),
                         hn::BitCast(tag, hn::Abs(hn::BitCast(integers, y))));
}

template <class T>
Loop find_of_size(od_function function, bool has_sign) {
  switch (function) {
    case OD_FN_LOGICAL_AND:
    case OD_FN_BITWISE_AND:
      return vector_loop<BitwiseAnd, T, T, T>;
    case OD_FN_LOGICAL_OR:
    case OD_FN_BITWISE_OR:
      return vector_loop<BitwiseOr, T, T, T>;
    case OD_FN_BITWISE_XOR:
      return vector_loop<BitwiseXor, T, T, T>;
    case OD_FN_BITWISE_LEFT_SHIFT:
      return compact_loop<ShiftLeft, T, T, T>;
    case OD_FN_BITWISE_RIGHT_SHIFT:
      return has_sign ? compact_loop<ShiftRightWithSign, T, T, T>
                      : compact_loop<ShiftRight, T, T, T>;
    case OD_FN_GCD:
      return has_sign ? compact_loop<CommonDivisorWithSign, T, T, T>
                      : compact_loop<CommonDivisor, T, T, T>;
    case OD_FN_POPULATION_COUNT:
      return compact_loop<PopulationCount, T, T>;
    default:
      return nullptr;
  }
}

Loop find_loop(od_function function, DType dtype) {
  if (!is_integer(dtype) && dtype != bool_) {
    return nullptr;
  }
  return visit_unsigned_and(without_sign(dtype),
                            [&]<class T>() { return find_of_size<T>(function, is_signed(dtype)); });
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(find_loop);

Loop find_bitwise_loop(od_function function, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_loop)(function, dtype);
}

}  // namespace opdock::cpu
#endif
