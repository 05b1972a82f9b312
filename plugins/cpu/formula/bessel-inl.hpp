// The Bessel functions of orders 0 and 1, of vectors of doubles.
#if defined(OPDOCK_CPU_BESSEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_CPU_BESSEL_INL
#undef OPDOCK_CPU_BESSEL_INL
#else
#define OPDOCK_CPU_BESSEL_INL
#endif

#include "plugins/cpu/formula/special_series.hpp"
#include "plugins/cpu/formula/trigonometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {

/// The series of order 0 or that of order 1.
template <int kOrder, class Zeroth, class First>
HWY_INLINE Doubles of_order(const Zeroth& zeroth, const First& first, Doubles u) {
  return kOrder == 0 ? evaluate(zeroth, u) : evaluate(first, u);
}

template <int kOrder>
HWY_INLINE Doubles times_power(Doubles value, Doubles x) {
  return kOrder == 0 ? value : hn::Mul(value, x);
}

/// (x / 2)^n + x^(n + 2) * rest, which is how both I and J begin.
template <int kOrder>
HWY_INLINE Doubles from_origin(Doubles x, Doubles rest) {
  return times_power<kOrder>(hn::MulAdd(hn::Mul(x, x), rest, doubles(kOrder == 0 ? 1 : 0.5)), x);
}

template <int kOrder>
HWY_INLINE Doubles near_i(Doubles x) {
  return from_origin<kOrder>(x, of_order<kOrder>(series::kI0Near, series::kI1Near, hn::Mul(x, x)));
}

template <int kOrder>
HWY_INLINE Doubles near_j(Doubles x) {
  return from_origin<kOrder>(x, of_order<kOrder>(series::kJ0Near, series::kJ1Near, hn::Mul(x, x)));
}

/// log(x) * regular, and for order 1 also a pole at zero.
template <int kOrder>
HWY_INLINE Doubles singular_part(Doubles x, Doubles regular, double residue) {
  const Doubles product = hn::Mul(log(x), regular);
  return kOrder == 0 ? product
                     : hn::Add(hn::IfThenZeroElse(hn::Eq(x, doubles(0)), product),
                               hn::Div(doubles(residue), hn::Abs(x)));
}

template <int kOrder>
HWY_NOINLINE Doubles scaled_bessel_i(Doubles x) {
  const Doubles size = hn::Abs(x);
  const Doubles result = piecewise(
      beyond(x, 8),
      [&]() OPDOCK_VECTOR_BODY {
        const Doubles u = hn::Div(doubles(1), size);
        return hn::Div(of_order<kOrder>(series::kI0Far, series::kI1Far, u), hn::Sqrt(size));
      },
      [&]() OPDOCK_VECTOR_BODY { return hn::Mul(near_i<kOrder>(size), exp(hn::Neg(size))); });
  return kOrder == 0 ? result : hn::CopySign(result, x);
}

template <int kOrder>
HWY_NOINLINE Doubles scaled_bessel_k(Doubles x) {
  return piecewise(
      hn::Gt(x, doubles(1)),
      [&]() OPDOCK_VECTOR_BODY {
        const Doubles u = hn::Div(doubles(1), hn::Sqrt(x));
        return hn::Mul(of_order<kOrder>(series::kK0Far, series::kK1Far, u), u);
      },
      [&]() OPDOCK_VECTOR_BODY {
        const Doubles rest = of_order<kOrder>(series::kK0Near, series::kK1Near, hn::Mul(x, x));
        const Doubles singular = singular_part<kOrder>(x, near_i<kOrder>(x), 1);
        return hn::Mul(kOrder == 0 ? hn::Sub(rest, singular) : hn::MulAdd(rest, x, singular),
                       exp(x));
      });
}

/// J or Y above 4. The phase is shifted after the sine is taken, which keeps it exact for any x.
template <int kOrder, bool kIsSecondKind>
HWY_INLINE Doubles far_wave(Doubles x) {
  const Doubles inverse = hn::Div(doubles(1), x);
  const Doubles u = hn::Mul(inverse, inverse);
  const Doubles p = of_order<kOrder>(series::kP0, series::kP1, u);
  const Doubles q = hn::Mul(of_order<kOrder>(series::kQ0, series::kQ1, u), inverse);
  const Doubles sine = sin(x);
  const Doubles cosine = cos(x);
  // The second kind lags the first by a right angle, and so does order 1 behind order 0.
  const std::array phases{hn::Add(sine, cosine), hn::Sub(sine, cosine),
                          hn::Neg(hn::Add(sine, cosine)), hn::Sub(cosine, sine)};
  constexpr int kLag = kOrder + (kIsSecondKind ? 1 : 0);
  const Doubles wave = hn::NegMulAdd(q, phases[kLag + 1], hn::Mul(p, phases[kLag]));
  return hn::IfThenZeroElse(hn::IsInf(x), hn::Div(wave, hn::Sqrt(x)));
}

template <int kOrder>
HWY_NOINLINE Doubles bessel_j(Doubles x) {
  const Doubles size = hn::Abs(x);
  const Doubles result = piecewise(
      beyond(x, 4), [&]() OPDOCK_VECTOR_BODY { return far_wave<kOrder, false>(size); },
      [&]() OPDOCK_VECTOR_BODY { return near_j<kOrder>(size); });
  return kOrder == 0 ? result : flipped_by(result, x);
}

template <int kOrder>
HWY_NOINLINE Doubles bessel_y(Doubles x) {
  constexpr double kScale = 2 * std::numbers::inv_pi;
  return piecewise(
      hn::Gt(x, doubles(4)), [&]() OPDOCK_VECTOR_BODY { return far_wave<kOrder, true>(x); },
      [&]() OPDOCK_VECTOR_BODY {
        const Doubles rest = of_order<kOrder>(series::kY0Near, series::kY1Near, hn::Mul(x, x));
        return hn::Add(
            times_power<kOrder>(rest, x),
            singular_part<kOrder>(x, hn::Mul(near_j<kOrder>(x), doubles(kScale)), -kScale));
      });
}

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
