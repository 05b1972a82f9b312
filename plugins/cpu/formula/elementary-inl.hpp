// Elementary functions of vectors, each within 4 ULP for every argument.
//
// Those of float32 are minimax polynomials after a range reduction; SLEEF's take two to five times
// as long. Those of float64 are SLEEF's.
#if defined(OPDOCK_CPU_ELEMENTARY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_CPU_ELEMENTARY_INL
#undef OPDOCK_CPU_ELEMENTARY_INL
#else
#define OPDOCK_CPU_ELEMENTARY_INL
#endif

#include <numbers>

#include "plugins/cpu/formula/lanes-inl.hpp"
#include "plugins/cpu/formula/sleef-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {

HWY_INLINE Vector<int32_t> integers(int32_t value) { return hn::Set(Tag<int32_t>(), value); }
HWY_INLINE Vector<int32_t> as_bits(Floats x) { return hn::BitCast(Tag<int32_t>(), x); }
HWY_INLINE Floats as_floats(Vector<int32_t> bits) { return hn::BitCast(Tag<float>(), bits); }

/// NaN stays NaN.
HWY_INLINE Floats at_most(Floats x, float limit) {
#if HWY_ARCH_X86
  // Where either is NaN, the instruction gives its second operand.
  return hn::Min(floats(limit), x);
#else
  return hn::IfThenElse(hn::Gt(x, floats(limit)), floats(limit), x);
#endif
}

/// Coefficients run from the constant term up. Taking them in pairs halves the chain of dependent
/// instructions.
template <class... Rest>
HWY_INLINE Floats polynomial(Floats x, float constant, float linear, Rest... rest) {
  const Floats pair = hn::MulAdd(x, floats(linear), floats(constant));
  if constexpr (sizeof...(Rest) == 0) {
    return pair;
  } else if constexpr (sizeof...(Rest) == 1) {
    return hn::MulAdd(hn::Mul(x, x), floats(rest...), pair);
  } else {
    return hn::MulAdd(hn::Mul(x, x), polynomial(x, rest...), pair);
  }
}

// The first has so few bits that its product with an exponent is exact.
inline constexpr float kLn2High = 0.693359375F;
inline constexpr float kLn2Low = -2.12194440e-4F;

/// The integer n nearest to x / ln 2, which splits exp(x) into 2^n and a factor near 1.
class BinaryExponent {
 public:
  HWY_INLINE explicit BinaryExponent(Floats x)
      : shifted_(hn::MulAdd(x, floats(std::numbers::log2e_v<float>), floats(kShift))) {}

  HWY_INLINE Floats value() const { return hn::Sub(shifted_, floats(kShift)); }

  /// 2^n, which must be a normal number.
  HWY_INLINE Floats power() const { return as_floats(hn::ShiftLeft<23>(as_bits(shifted_))); }

  /// factor * 2^n, rounded once, for results that may be subnormal or infinite.
  HWY_INLINE Floats scale(Floats factor) const {
    const auto twice_biased = hn::Sub(as_bits(shifted_), as_bits(floats(kShift - (2 * kBias))));
    const auto half = hn::ShiftRight<1>(twice_biased);
    const Floats partly = hn::Mul(factor, as_floats(hn::ShiftLeft<23>(half)));
    return hn::Mul(partly, as_floats(hn::ShiftLeft<23>(hn::Sub(twice_biased, half))));
  }

  /// exp(x) / 2^n - 1.
  HWY_INLINE Floats excess(Floats x) const {
    return excess_of_rest(hn::NegMulAdd(value(), floats(kLn2High), x));
  }

  /// The same, given x - n * kLn2High.
  HWY_INLINE Floats excess_of_rest(Floats rest) const {
    const Floats r = hn::NegMulAdd(value(), floats(kLn2Low), rest);
    const Floats tail =
        polynomial(r, 0.49999997F, 0.16666546F, 0.041667435F, 0.008366259F, 0.0013870646F);
    return hn::MulAdd(hn::Mul(r, r), tail, r);
  }

 private:
  static constexpr float kBias = 127;
  // Adding this rounds to an integer, and leaves it in the low bits as a biased exponent.
  static constexpr float kShift = 0x1.8p23F + kBias;

  Floats shifted_;
};

HWY_INLINE Floats exp(Floats x) {
  constexpr float kNormalResults = 87;
  constexpr float kUnderflow = -104;
  constexpr float kOverflow = 89;
  if (HWY_LIKELY(hn::AllFalse(Tag<float>(), hn::Gt(hn::Abs(x), floats(kNormalResults))))) {
    const BinaryExponent exponent(x);
    return hn::MulAdd(exponent.excess(x), exponent.power(), exponent.power());
  }
  // Masked logits are common, and a product that underflows is very slow on some processors.
  const auto vanishes = hn::Lt(x, floats(kUnderflow));
  const Floats bounded = hn::IfThenZeroElse(vanishes, at_most(x, kOverflow));
  const BinaryExponent exponent(bounded);
  return hn::IfThenZeroElse(vanishes, exponent.scale(hn::Add(exponent.excess(bounded), floats(1))));
}

/// exp(x) - 1 for |x| up to 87.
HWY_INLINE Floats bounded_expm1(Floats x) {
  const BinaryExponent exponent(x);
  return hn::MulAdd(exponent.excess(x), exponent.power(), hn::Sub(exponent.power(), floats(1)));
}

/// A positive normal number, as a fraction from 2/3 to 4/3 and a power of two.
struct NearOne {
  Floats fraction;
  Vector<int32_t> exponent;
};

HWY_INLINE NearOne split_near_one(Floats x) {
  const auto exponent = hn::ShiftRight<23>(hn::Sub(as_bits(x), as_bits(floats(2.0F / 3))));
  return {as_floats(hn::Sub(as_bits(x), hn::ShiftLeft<23>(exponent))), exponent};
}

/// Gives a logarithm in some base, from a binary exponent and the natural logarithm of the rest.
using LogBase = Floats (*)(Floats, Floats);

/// The logarithm of x * 2^shift, for a positive normal x.
template <LogBase kBase>
HWY_INLINE Floats normal_log(Floats x, Vector<int32_t> shift) {
  const auto [fraction, exponent] = split_near_one(x);
  const Floats f = hn::Sub(fraction, floats(1));
  const Floats tail = polynomial(f, -0.49999937F, 0.333332F, -0.2500775F, 0.20011073F, -0.1641703F,
                                 0.13997135F, -0.15383598F, 0.14020583F);
  return kBase(hn::ConvertTo(Tag<float>(), hn::Add(exponent, shift)),
               hn::MulAdd(hn::Mul(f, f), tail, f));
}

template <LogBase kBase>
HWY_INLINE Floats logarithm(Floats x) {
  const Tag<float> tag;
  const auto large = hn::Ge(x, floats(std::numeric_limits<float>::min()));
  const auto finite = hn::Lt(x, hn::Inf(tag));
  if (HWY_LIKELY(hn::AllTrue(tag, hn::And(large, finite)))) {
    return normal_log<kBase>(x, integers(0));
  }
  const auto shift = hn::IfThenZeroElse(hn::RebindMask(Tag<int32_t>(), large), integers(-23));
  Floats result = normal_log<kBase>(hn::IfThenElse(large, x, hn::Mul(x, floats(0x1p23F))), shift);
  result = hn::IfThenElse(finite, result, x);
  result = hn::IfThenElse(hn::Eq(x, floats(0)), hn::Neg(hn::Inf(tag)), result);
  return hn::IfThenElse(hn::Lt(x, floats(0)), hn::NaN(tag), result);
}

HWY_INLINE Floats natural_log(Floats exponent, Floats log_of_rest) {
  return hn::MulAdd(exponent, floats(std::numbers::ln2_v<float>), log_of_rest);
}

HWY_INLINE Floats log(Floats x) { return logarithm<natural_log>(x); }

HWY_INLINE Floats tanh(Floats x) {
  const Floats magnitude = at_most(hn::Abs(x), 10);
  const Floats grown = bounded_expm1(hn::Add(magnitude, magnitude));
  return hn::CopySignToAbs(hn::Div(grown, hn::Add(grown, floats(2))), x);
}

/// erf(a) = 1 - exp(-a * (1 + P(a))) holds its relative accuracy from 0 up to where erf is 1.
HWY_INLINE Floats erf(Floats x) {
  const Floats a = at_most(hn::Abs(x), 4);
  const Floats p = polynomial(a, 0.12837921F, 0.63661635F, 0.10281569F, -0.01932603F,
                              0.00021262355F, 0.0012461678F, -0.00037881586F, 4.0379728e-05F);
  return hn::CopySign(bounded_expm1(hn::NegMulSub(a, p, a)), x);
}

/// erfc(a) = exp(-a^2) * (1 + g) / (1 + 2a), where g stays between 0 and 0.3.
HWY_INLINE Floats erfc(Floats x) {
  if constexpr (HWY_NATIVE_FMA == 0) {
    // The rounding of a^2 would cost up to 64 ULP.
    return sleef::erfc(x);
  }
  constexpr float kNormalResults = 9;
  constexpr float kUnderflow = 10.1F;
  const Floats a = at_most(hn::Abs(x), kUnderflow);
  const Floats u = hn::Div(a, hn::Add(a, floats(2)));
  const Floats g =
      hn::Mul(u, polynomial(hn::MulSub(u, floats(2), floats(1)), 0.5539568F, -0.7394845F,
                            0.40742165F, -0.07931416F, -0.029096702F, 0.012987159F, 0.004287206F,
                            -0.0016681174F, -0.0008057486F));
  const BinaryExponent exponent(hn::Mul(a, hn::Neg(a)));
  const Floats excess =
      exponent.excess_of_rest(hn::NegMulAdd(a, a, hn::Mul(exponent.value(), floats(-kLn2High))));
  const Floats product = hn::Add(hn::Add(hn::MulAdd(excess, g, g), excess), floats(1));
  const Floats factor = hn::Div(product, hn::MulAdd(a, floats(2), floats(1)));
  const Floats tail =
      HWY_LIKELY(hn::AllFalse(Tag<float>(), hn::Gt(a, floats(kNormalResults))))
          ? hn::Mul(factor, exponent.power())
          : exponent.scale(hn::IfThenZeroElse(hn::Eq(a, floats(kUnderflow)), factor));
  return hn::IfNegativeThenElse(x, hn::Sub(floats(2), tail), tail);
}

/// erfc(-x / sqrt 2) / 2 within 5 * (1 + x^2) ULP, which is about what rounding that quotient
/// costs. The tail is exp(-a^2 / 2) times a rational function of a = |x|.
HWY_INLINE Floats normal_distribution(Floats x) {
  constexpr float kUnderflow = 14.5F;
  // The power of two is raised by 2^32 to keep it normal, and the numerator is lowered to match.
  constexpr float kShift = 0x1.8p23F + 127 + 32;
  const Floats a = at_most(hn::Abs(x), kUnderflow);
  const Floats slope = hn::Mul(a, floats(-std::numbers::log2e_v<float> / 2));
  const Floats shifted = hn::MulAdd(a, slope, floats(kShift));
  const Floats rest = hn::MulSub(a, slope, hn::Sub(shifted, floats(kShift)));
  const Floats fraction =
      polynomial(rest, 1, 0.693147F, 0.24022247F, 0.055507112F, 0.009671294F, 0.0013269406F);
  constexpr float kHalf = 0x1p-33F;
  const Floats ratio =
      hn::Div(polynomial(a, kHalf, kHalf * 0.6779202F, kHalf * 0.21293555F, kHalf * 0.027997637F),
              polynomial(a, 1, 1.475803F, 0.8904793F, 0.26645276F, 0.035102703F));
  const Floats tail =
      hn::Mul(hn::Mul(fraction, ratio), as_floats(hn::ShiftLeft<23>(as_bits(shifted))));
  return hn::IfNegativeThenElse(x, tail, hn::Sub(floats(1), tail));
}

HWY_INLINE Doubles exp(Doubles x) { return sleef::exp(x); }
HWY_INLINE Doubles log(Doubles x) { return sleef::log(x); }
HWY_INLINE Doubles tanh(Doubles x) { return sleef::tanh(x); }
HWY_INLINE Doubles erf(Doubles x) { return sleef::erf(x); }
HWY_INLINE Doubles erfc(Doubles x) { return sleef::erfc(x); }

/// In terms of exp(-|x|), which cannot overflow and keeps the subnormal results.
template <class V>
HWY_INLINE V sigmoid(V x) {
  const hn::DFromV<V> tag;
  const V one = hn::Set(tag, 1);
  const V decay = exp(hn::Or(x, hn::SignBit(tag)));
  return hn::Div(hn::IfNegativeThenElse(x, decay, one), hn::Add(one, decay));
}

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
