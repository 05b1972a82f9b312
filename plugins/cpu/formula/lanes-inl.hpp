// What the functions of vectors are built from: polynomials, and ways to treat some lanes apart.
#if defined(OPDOCK_CPU_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_CPU_LANES_INL
#undef OPDOCK_CPU_LANES_INL
#else
#define OPDOCK_CPU_LANES_INL
#endif

#include <bit>

#include "plugins/cpu/formula/series.hpp"
#include "plugins/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {

using Floats = Vector<float>;
using Doubles = Vector<double>;

HWY_INLINE Floats floats(float value) { return hn::Set(Tag<float>(), value); }
HWY_INLINE Doubles doubles(double value) { return hn::Set(Tag<double>(), value); }

template <class V>
HWY_INLINE V splat(double value) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

/// The lanes where |x| > limit, which NaN is not among.
template <class V>
HWY_INLINE auto beyond(V x, double limit) {
  return hn::Gt(hn::Abs(x), splat<V>(limit));
}

/// `value`, negated where the sign bit of `sign` is set.
template <class V>
HWY_INLINE V flipped_by(V value, V sign) {
  return hn::Xor(value, hn::And(sign, hn::SignBit(hn::DFromV<V>())));
}

/// Taking the coefficients in pairs halves the chain of dependent instructions.
template <class T, size_t kCount>
HWY_INLINE Vector<T> evaluate(const Series<T, kCount>& series, Vector<T> u) {
  const Tag<T> tag;
  const auto& terms = series.coefficients;
  const auto x = series.centre == 0 ? u : hn::Sub(u, hn::Set(tag, series.centre));
  const auto square = hn::Mul(x, x);
  auto total = hn::Set(tag, terms.back());
  if constexpr (kCount % 2 == 0) {
    total = hn::MulAdd(total, x, hn::Set(tag, terms[kCount - 2]));
  }
  HWY_UNROLL(32)
  for (size_t next = (kCount - 1) / 2 * 2; next > 0; next -= 2) {
    const auto pair = hn::MulAdd(hn::Set(tag, terms[next - 1]), x, hn::Set(tag, terms[next - 2]));
    total = hn::MulAdd(total, square, pair);
  }
  return total;
}

/// `chosen()` in the lanes of the mask, and `other()` in the rest. Neither runs if no lane needs
/// it.
template <class Chosen, class Other, class V = std::invoke_result_t<Chosen>>
HWY_INLINE V piecewise(hn::Mask<hn::DFromV<V>> mask, const Chosen& chosen, const Other& other) {
  const hn::DFromV<V> tag;
  const V rest = hn::AllTrue(tag, mask) ? hn::Zero(tag) : other();
  return hn::AllFalse(tag, mask) ? rest : hn::IfThenElse(mask, chosen(), rest);
}

template <class V>
HWY_INLINE auto lanes_of(V vector) {
  std::array<hn::TFromV<V>, hn::MaxLanes(hn::DFromV<V>())> lanes;
  store(vector, hn::DFromV<V>(), lanes.data());
  return lanes;
}

template <class V, class Function, class... Operands>
HWY_NOINLINE V patch(V result, hn::Mask<hn::DFromV<V>> is_hard, Function exact,
                     Operands... operands) {
  const hn::DFromV<V> tag;
  auto lanes = lanes_of(result);
  for (uint64_t bits = hn::BitsFromMask(tag, is_hard); bits != 0; bits &= bits - 1) {
    const int lane = std::countr_zero(bits);
    lanes[lane] = exact(lanes_of(operands)[lane]...);
  }
  return load(tag, lanes.data());
}

/// `result`, but with a function of scalars for the rare lanes that a fast method gets wrong. The
/// other lanes keep their values, so that no result depends on its neighbours.
template <class V, class Function, class... Operands>
HWY_INLINE V patched(V result, hn::Mask<hn::DFromV<V>> is_hard, Function exact,
                     Operands... operands) {
  if (HWY_LIKELY(hn::AllFalse(hn::DFromV<V>(), is_hard))) {
    return result;
  }
  return patch(result, is_hard, exact, operands...);
}

/// A function of doubles, of vectors of floats or doubles.
template <auto kFunction, class V, class... Rest>
HWY_INLINE V in_doubles(V first, Rest... rest) {
  if constexpr (std::is_same_v<V, Doubles>) {
    return kFunction(first, rest...);
  } else {
    const Tag<double> wide;
    const hn::Half<hn::DFromV<V>> half;
    const Doubles lower =
        kFunction(hn::PromoteLowerTo(wide, first), hn::PromoteLowerTo(wide, rest)...);
    const Doubles upper =
        kFunction(hn::PromoteUpperTo(wide, first), hn::PromoteUpperTo(wide, rest)...);
    return hn::Combine(hn::DFromV<V>(), hn::DemoteTo(half, upper), hn::DemoteTo(half, lower));
  }
}

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
