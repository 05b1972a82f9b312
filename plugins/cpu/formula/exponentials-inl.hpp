// The relatives of exp and log, of vectors, each within 4 ULP for every argument.
#if defined(OPDOCK_CPU_EXPONENTIALS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_CPU_EXPONENTIALS_INL
#undef OPDOCK_CPU_EXPONENTIALS_INL
#else
#define OPDOCK_CPU_EXPONENTIALS_INL
#endif

#include "plugins/cpu/formula/elementary-inl.hpp"
#include "plugins/cpu/formula/elementary_series.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {

/// Up to this, exp(x) and exp(-x) are normal numbers.
template <class T>
inline constexpr double kModestExponent = std::is_same_v<T, float> ? 87 : 708;
/// Up to this, a square does not overflow.
inline constexpr double kModestRoot = 0x1p60;

HWY_INLINE Floats exp2(Floats x) {
  // Adding this rounds to an integer, and leaves it in the low bits as a biased exponent.
  const Floats shift = floats(0x1.8p23F + 127);
  const Floats shifted = hn::Add(x, shift);
  const Floats rest = hn::Sub(x, hn::Sub(shifted, shift));
  const Floats result = hn::Mul(hn::MulAdd(rest, evaluate(series::kExp2, rest), floats(1)),
                                as_floats(hn::ShiftLeft<23>(as_bits(shifted))));
  const auto is_large = beyond(x, 126);
  return HWY_LIKELY(hn::AllFalse(Tag<float>(), is_large))
             ? result
             : hn::IfThenElse(is_large, sleef::exp2(x), result);
}

HWY_INLINE Floats expm1(Floats x) {
  const Floats raised = hn::IfThenElse(hn::Lt(x, floats(-20)), floats(-20), x);
  return patched(
      hn::CopySign(bounded_expm1(raised), x), hn::Gt(x, splat<Floats>(kModestExponent<float>)),
      [](float each) { return std::exp(each); }, x);
}

HWY_INLINE Floats binary_log(Floats exponent, Floats log_of_rest) {
  return hn::MulAdd(log_of_rest, floats(std::numbers::log2e_v<float>), exponent);
}

/// log10(2) is in two parts, so that the powers of ten give integers.
HWY_INLINE Floats decimal_log(Floats exponent, Floats log_of_rest) {
  const Floats small = hn::MulAdd(log_of_rest, floats(std::numbers::log10e_v<float>),
                                  hn::Mul(exponent, floats(2.48745664e-4F)));
  return hn::MulAdd(exponent, floats(0.30078125F), small);
}

HWY_INLINE Floats log2(Floats x) { return logarithm<binary_log>(x); }
HWY_INLINE Floats log10(Floats x) { return logarithm<decimal_log>(x); }

/// The quotient makes up for the rounding of 1 + x.
HWY_INLINE Floats log1p(Floats x) {
  const Floats sum = hn::Add(x, floats(1));
  const Floats lost = hn::Div(hn::Sub(x, hn::Sub(sum, floats(1))), sum);
  return hn::CopySign(hn::Add(log(sum), hn::IfThenZeroElse(hn::IsNaN(lost), lost)), x);
}

HWY_INLINE Doubles exp2(Doubles x) { return sleef::exp2(x); }
HWY_INLINE Doubles expm1(Doubles x) { return sleef::expm1(x); }
HWY_INLINE Doubles log2(Doubles x) { return sleef::log2(x); }
HWY_INLINE Doubles log10(Doubles x) { return sleef::log10(x); }

/// SLEEF's overflows above 1e307.
HWY_INLINE Doubles log1p(Doubles x) {
  return patched(
      sleef::log1p(x), hn::Gt(x, doubles(1e300)), [](double each) { return std::log(each); }, x);
}

template <class T>
T scaled_by_power(T x, T exponent) {
  if (!std::isfinite(exponent)) {
    return x * std::exp2(exponent);
  }
  constexpr T kAnyRange = 5000;
  const T whole = std::trunc(std::clamp(exponent, -kAnyRange, kAnyRange));
  int own = 0;
  const T fraction = std::frexp(x, &own) * std::exp2(exponent - std::trunc(exponent));
  return std::ldexp(fraction, own + static_cast<int>(whole));
}

template <class V, class T = hn::TFromV<V>>
HWY_INLINE V ldexp(V x, V exponent) {
  return patched(hn::Mul(x, exp2(exponent)), beyond(exponent, kModestExponent<T>),
                 scaled_by_power<T>, x, exponent);
}

/// (fraction * 2^exponent)^y to ten digits, for a fraction from 2/3 to 4/3.
HWY_INLINE Doubles rough_power(Doubles fraction, Doubles exponent, Doubles y) {
  const Doubles ratio = hn::Div(hn::Sub(fraction, doubles(1)), hn::Add(fraction, doubles(1)));
  const Doubles logarithm =
      hn::MulAdd(ratio, evaluate(series::kWideLog2, hn::Mul(ratio, ratio)), exponent);
  const Doubles power = hn::Clamp(hn::Mul(y, logarithm), doubles(-200), doubles(200));
  const Doubles shift = doubles(0x1.8p52 + 1023);
  const Doubles shifted = hn::Add(power, shift);
  const Doubles rest = hn::Sub(power, hn::Sub(shifted, shift));
  const auto scale = hn::ShiftLeft<52>(hn::BitCast(Tag<int64_t>(), shifted));
  return hn::Mul(hn::MulAdd(rest, evaluate(series::kWideExp2, rest), doubles(1)),
                 hn::BitCast(Tag<double>(), scale));
}

HWY_INLINE Floats pow(Floats x, Floats y) {
  const Floats magnitude = hn::Abs(x);
  const auto [fraction, exponent] = split_near_one(magnitude);
  Floats result = in_doubles<rough_power>(fraction, hn::ConvertTo(Tag<float>(), exponent), y);
  const auto is_ordinary = hn::And(hn::Ge(magnitude, floats(std::numeric_limits<float>::min())),
                                   hn::And(hn::IsFinite(x), hn::IsFinite(y)));
  if (HWY_LIKELY(hn::AllTrue(Tag<float>(), hn::And(is_ordinary, hn::Gt(x, floats(0)))))) {
    return result;
  }
  const Floats half = hn::Mul(y, floats(0.5F));
  const Floats with_sign = hn::IfThenElse(hn::Eq(half, hn::Trunc(half)), result, hn::Neg(result));
  result = hn::IfNegativeThenElse(
      x, hn::IfThenElse(hn::Eq(y, hn::Trunc(y)), with_sign, hn::NaN(Tag<float>())), result);
  return hn::AllTrue(Tag<float>(), is_ordinary)
             ? result
             : hn::IfThenElse(is_ordinary, result, sleef::pow(x, y));
}

HWY_INLINE Doubles pow(Doubles x, Doubles y) { return sleef::pow(x, y); }

// SLEEF's hyperbolic functions overflow before their results do.
template <class V, class T = hn::TFromV<V>>
HWY_INLINE V sinh(V x) {
  const V grown = expm1(hn::Abs(x));
  const V twice = hn::Add(grown, hn::Div(grown, hn::Add(grown, splat<V>(1))));
  return patched(
      hn::CopySign(hn::Mul(twice, splat<V>(0.5)), x), beyond(x, kModestExponent<T>),
      [](T each) { return std::sinh(each); }, x);
}

template <class V, class T = hn::TFromV<V>>
HWY_INLINE V cosh(V x) {
  const V grown = exp(hn::Abs(x));
  return patched(
      hn::MulAdd(grown, splat<V>(0.5), hn::Div(splat<V>(0.5), grown)),
      beyond(x, kModestExponent<T>), [](T each) { return std::cosh(each); }, x);
}

template <class V, class T = hn::TFromV<V>>
HWY_INLINE V asinh(V x) {
  const V one = splat<V>(1);
  const V bend = hn::Div(hn::Mul(x, x), hn::Add(one, hn::Sqrt(hn::MulAdd(x, x, one))));
  return patched(
      hn::CopySign(log1p(hn::Add(hn::Abs(x), bend)), x), beyond(x, kModestRoot),
      [](T each) { return std::asinh(each); }, x);
}

template <class V, class T = hn::TFromV<V>>
HWY_INLINE V acosh(V x) {
  const V excess = hn::Sub(hn::Abs(x), splat<V>(1));
  const V root = hn::Sqrt(hn::MulAdd(excess, excess, hn::Add(excess, excess)));
  const V result = patched(
      log1p(hn::Add(excess, root)), beyond(x, kModestRoot), [](T each) { return std::acosh(each); },
      x);
  return hn::IfNegativeThenElse(x, hn::NaN(hn::DFromV<V>()), result);
}

template <class V>
HWY_INLINE V atanh(V x) {
  const V size = hn::Abs(x);
  const V twice = log1p(hn::Div(hn::Add(size, size), hn::Sub(splat<V>(1), size)));
  return hn::CopySign(hn::Mul(twice, splat<V>(0.5)), x);
}

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
