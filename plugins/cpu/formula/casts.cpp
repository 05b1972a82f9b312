// Vector loops of the casts that programs commonly make. Each gives what `convert` does.
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/formula/loop.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/formula/casts.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/loop-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

template <class To>
struct Cast {
  template <class V, class From = hn::TFromV<V>, class D = hn::Rebind<To, hn::DFromV<V>>>
  HWY_INLINE hn::Vec<D> operator()(V x) const {
    if constexpr (std::is_same_v<To, From>) {
      return x;
    } else if constexpr (is_half(dtype_of<From>)) {
      return widen(x);
    } else if constexpr (std::is_integral_v<To> && std::is_integral_v<From>) {
      return wrap(D(), x);
    } else if constexpr (std::is_integral_v<From> && sizeof(From) < 4) {
      return (*this)(Cast<int32_t>()(x));
    } else if constexpr (std::is_integral_v<To> && sizeof(To) < 4) {
      return resize(D(), Cast<int32_t>()(x));
    } else if constexpr (std::is_integral_v<To>) {
      return resize(D(), hn::IfThenZeroElse(hn::IsNaN(x), x));
    } else {
      return resize(D(), x);
    }
  }

  /// Rounds to the nearest float, and saturates to an integer.
  template <class D, class V>
  static HWY_INLINE hn::Vec<D> resize(D tag, V x) {
    if constexpr (sizeof(To) > sizeof(hn::TFromV<V>)) {
      return hn::PromoteTo(tag, x);
    } else if constexpr (sizeof(To) < sizeof(hn::TFromV<V>)) {
      return hn::DemoteTo(tag, x);
    } else {
      return hn::ConvertTo(tag, x);
    }
  }

  template <class D, class V>
  static HWY_INLINE hn::Vec<D> wrap(D tag, V x) {
    if constexpr (sizeof(To) > sizeof(hn::TFromV<V>)) {
      return hn::PromoteTo(tag, x);
    } else {
      const auto bits = hn::BitCast(hn::RebindToUnsigned<hn::DFromV<V>>(), x);
      return hn::BitCast(tag, hn::TruncateTo(hn::RebindToUnsigned<D>(), bits));
    }
  }
};

OPDOCK_VECTOR_FUNCTION(IsNonzero, V x) {
  const hn::DFromV<V> tag;
  return bools_of(tag, hn::Not(hn::Eq(x, hn::Zero(tag))));
}

/// Null unless `from` is among `Froms`.
template <class To, class... Froms>
Loop cast_from(DType from) {
  if (((from != dtype_of<Froms>) && ...)) {
    return nullptr;
  }
  return visit_among<Froms...>(
      from, []<class From>() -> Loop { return vector_loop<Cast<To>, To, From>; });
}

Loop find_loop(DType to, DType from) {
  if (without_sign(to) == without_sign(from) && (to != bool_ || from == bool_)) {
    return to == complex128 ? nullptr
                            : visit_unsigned_and(bits_dtype(bytes_of(to)), []<class T>() -> Loop {
                                return vector_loop<Cast<T>, T, T>;
                              });
  }
  from = bool_as_byte(from);
  switch (to) {
    case OD_BOOL:
      return is_complex(from) || is_half(from)
                 ? nullptr
                 : visit_unsigned_and<float, double>(without_sign(from), []<class T>() -> Loop {
                     return vector_loop<IsNonzero, uint8_t, T>;
                   });
    case OD_FLOAT32:
      return cast_from<float, hwy::float16_t, hwy::bfloat16_t, double, int64_t, int32_t, int16_t,
                       int8_t, uint16_t, uint8_t>(from);
    case OD_FLOAT64:
      return cast_from<double, float, int64_t, int32_t, uint8_t>(from);
    case OD_FLOAT16:
      return cast_from<hwy::float16_t, float>(from);
    case OD_BFLOAT16:
      return cast_from<hwy::bfloat16_t, float>(from);
    case OD_INT64:
      return cast_from<int64_t, float, double, int32_t, int16_t, int8_t, uint32_t, uint16_t,
                       uint8_t>(from);
    case OD_INT32:
      return cast_from<int32_t, float, double, int64_t, int16_t, int8_t, uint8_t>(from);
    case OD_INT16:
      return cast_from<int16_t, float, int32_t>(from);
    case OD_INT8:
      return cast_from<int8_t, float, int64_t, int32_t>(from);
    case OD_UINT8:
      return cast_from<uint8_t, float, int64_t, int32_t>(from);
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

Loop find_cast_loop(DType to, DType from) {
  const Loop loop = HWY_DYNAMIC_DISPATCH(find_loop)(to, from);
  return loop != nullptr ? loop : find_scalar_cast_loop(to, from);
}

}  // namespace opdock::cpu
#endif
