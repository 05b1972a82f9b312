// Vector loops of the base functions that take a few instructions.
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/formula/loop.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/formula/arithmetic.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/extremes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

template <class V>
constexpr bool kIsFloat = hwy::IsFloat<hn::TFromV<V>>();

OPDOCK_VECTOR_FUNCTION(Subtract, V x, V y) { return hn::Sub(x, y); }
OPDOCK_VECTOR_FUNCTION(Multiply, V x, V y) { return hn::Mul(x, y); }
OPDOCK_VECTOR_FUNCTION(Divide, V x, V y) { return hn::Div(x, y); }
OPDOCK_VECTOR_FUNCTION(TruncateDivide, V x, V y) { return hn::Trunc(hn::Div(x, y)); }
OPDOCK_VECTOR_FUNCTION(Floor, V x) { return hn::CopySign(hn::Floor(x), x); }
OPDOCK_VECTOR_FUNCTION(Ceil, V x) { return hn::CopySign(hn::Ceil(x), x); }
OPDOCK_VECTOR_FUNCTION(Truncate, V x) { return hn::CopySign(hn::Trunc(x), x); }
OPDOCK_VECTOR_FUNCTION(Round, V x) { return hn::CopySign(hn::Round(x), x); }
OPDOCK_VECTOR_FUNCTION(CopySign, V x, V y) { return hn::CopySign(x, y); }
OPDOCK_VECTOR_FUNCTION(SignBit, V x) { return bools_of(hn::DFromV<V>(), hn::IsNegative(x)); }
OPDOCK_VECTOR_FUNCTION(SquareRoot, V x) { return hn::Sqrt(x); }
OPDOCK_VECTOR_FUNCTION(Absolute, V x) { return hn::Abs(x); }
OPDOCK_VECTOR_FUNCTION(LogicalNot, V x) { return hn::Xor(x, hn::Set(hn::DFromV<V>(), 1)); }
OPDOCK_VECTOR_FUNCTION(Equal, V x, V y) { return bools_of(hn::DFromV<V>(), hn::Eq(x, y)); }
OPDOCK_VECTOR_FUNCTION(Less, V x, V y) { return bools_of(hn::DFromV<V>(), hn::Lt(x, y)); }
OPDOCK_VECTOR_FUNCTION(LessEqual, V x, V y) { return bools_of(hn::DFromV<V>(), hn::Le(x, y)); }

// Highway's Ne is false for NaN on some targets.
OPDOCK_VECTOR_FUNCTION(NotEqual, V x, V y) {
  return bools_of(hn::DFromV<V>(), hn::Not(hn::Eq(x, y)));
}

OPDOCK_VECTOR_FUNCTION(Negate, V x) {
  if constexpr (kIsFloat<V>) {
    return hn::Neg(x);
  } else {
    return hn::Sub(hn::Zero(hn::DFromV<V>()), x);
  }
}

// The bits of floats of one sign count up with their magnitudes.
OPDOCK_VECTOR_FUNCTION(NextAfter, V x, V y) {
  const hn::DFromV<V> tag;
  const hn::RebindToSigned<decltype(tag)> integers;
  const V start = hn::IfThenElse(hn::Eq(x, hn::Zero(tag)), hn::CopySign(x, y), x);
  const auto shrinks = hn::RebindMask(integers, hn::Xor(hn::Lt(y, x), hn::IsNegative(start)));
  const auto step = hn::Or(hn::VecFromMask(integers, shrinks), hn::Set(integers, 1));
  const V next = hn::BitCast(tag, hn::Add(hn::BitCast(integers, start), step));
  return keeping_nan(hn::IfThenElse(hn::Eq(x, y), y, next), x, y);
}

struct Where {
  template <class Bools, class V>
  HWY_INLINE V operator()(Bools condition, V x, V y) const {
    const hn::DFromV<V> tag;
    if constexpr (std::is_same_v<Bools, V>) {
      return hn::IfThenElse(hn::Eq(condition, hn::Zero(tag)), y, x);
    } else {
      return (*this)(hn::PromoteTo(tag, condition), x, y);
    }
  }
};

/// For the dtypes whose order matters.
template <class T>
Loop find_ordered(od_function function) {
  switch (function) {
    case OD_FN_MAXIMUM:
      return vector_loop<Maximum, T, T, T>;
    case OD_FN_MINIMUM:
      return vector_loop<Minimum, T, T, T>;
    case OD_FN_LESS:
      return vector_loop<Less, uint8_t, T, T>;
    case OD_FN_LESS_EQUAL:
      return vector_loop<LessEqual, uint8_t, T, T>;
    case OD_FN_ABS:
      if constexpr (std::is_signed_v<T>) {
        return vector_loop<Absolute, T, T>;
      } else {
        return find_cast_loop(dtype_of<T>, dtype_of<T>);
      }
    default:
      return nullptr;
  }
}

/// Signed integers share the loops of unsigned ones.
template <class T>
Loop find_signless(od_function function) {
  switch (function) {
    case OD_FN_ADD:
      return vector_loop<Plus, T, T, T>;
    case OD_FN_SUB:
      return vector_loop<Subtract, T, T, T>;
    case OD_FN_MUL:
      return vector_loop<Multiply, T, T, T>;
    case OD_FN_NEG:
      return vector_loop<Negate, T, T>;
    case OD_FN_EQUAL:
      return vector_loop<Equal, uint8_t, T, T>;
    case OD_FN_NE:
      return vector_loop<NotEqual, uint8_t, T, T>;
    default:
      return nullptr;
  }
}

template <class T>
Loop find_floating(od_function function) {
  switch (function) {
    case OD_FN_DIV:
      return vector_loop<Divide, T, T, T>;
    case OD_FN_TRUNCATE_DIV:
      return vector_loop<TruncateDivide, T, T, T>;
    case OD_FN_FLOOR:
      return vector_loop<Floor, T, T>;
    case OD_FN_CEIL:
      return vector_loop<Ceil, T, T>;
    case OD_FN_TRUNC:
      return vector_loop<Truncate, T, T>;
    case OD_FN_ROUND_EVEN:
      return vector_loop<Round, T, T>;
    case OD_FN_COPYSIGN:
      return vector_loop<CopySign, T, T, T>;
    case OD_FN_SIGNBIT:
      return vector_loop<SignBit, uint8_t, T>;
    case OD_FN_NEXTAFTER:
      return compact_loop<NextAfter, T, T, T>;
    case OD_FN_SQRT:
      return vector_loop<SquareRoot, T, T>;
    default:
      return nullptr;
  }
}

Loop find_integral(od_function function, DType dtype) {
  switch (function) {
    case OD_FN_FLOOR:
    case OD_FN_CEIL:
    case OD_FN_TRUNC:
    case OD_FN_ROUND_EVEN:
      return find_cast_loop(dtype, dtype);
    case OD_FN_LOGICAL_NOT:
      return vector_loop<LogicalNot, uint8_t, uint8_t>;
    default:
      return nullptr;
  }
}

Loop find_loop(od_function function, DType dtype) {
  if (function == OD_FN_WHERE && dtype != complex128) {
    return visit_unsigned_and(bits_dtype(bytes_of(dtype)), []<class T>() -> Loop {
      return vector_loop<Where, T, uint8_t, T, T>;
    });
  }
  if (is_complex(dtype) || is_half(dtype)) {
    return nullptr;
  }
  if (const Loop loop = visit_unsigned_and<float, double>(
          without_sign(dtype), [&]<class T>() { return find_signless<T>(function); })) {
    return loop;
  }
  if (const Loop loop = visit_integers_and<float, double>(
          bool_as_byte(dtype), [&]<class T>() { return find_ordered<T>(function); })) {
    return loop;
  }
  if (!is_floating(dtype)) {
    return find_integral(function, dtype);
  }
  return dtype == float32 ? find_floating<float>(function) : find_floating<double>(function);
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(find_loop);

Loop find_arithmetic_loop(od_function function, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_loop)(function, dtype);
}

}  // namespace opdock::cpu
#endif
