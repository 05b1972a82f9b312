// The gamma function's logarithm and its derivatives, and the zeta function, of vectors of doubles.
#if defined(OPDOCK_CPU_GAMMA_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_CPU_GAMMA_INL
#undef OPDOCK_CPU_GAMMA_INL
#else
#define OPDOCK_CPU_GAMMA_INL
#endif

#include "plugins/cpu/formula/special_series.hpp"
#include "plugins/cpu/formula/trigonometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {

/// From here on, Stirling's series serve.
inline constexpr double kStirlingStart = 7.5;

/// The gamma function of an x above -0.5 and below 7.5, in terms of gamma(2 + offset).
struct GammaShift {
  HWY_INLINE explicit GammaShift(Doubles x)
      : offset(hn::Sub(x, hn::Round(x))), is_below(hn::Lt(hn::Round(x), doubles(2))) {
    const Doubles whole = hn::Round(x);
    HWY_UNROLL(8)
    for (int step = 0; step < 7; ++step) {
      const auto is_factor = step < 2 ? hn::Le(whole, doubles(step)) : hn::Gt(whole, doubles(step));
      const Doubles factor = hn::IfThenElse(is_factor, hn::Add(offset, doubles(step)), doubles(1));
      derivative = hn::MulAdd(derivative, factor, hn::IfThenElseZero(is_factor, product));
      product = hn::Mul(product, factor);
    }
  }

  Doubles offset;
  /// Whether gamma(x) is gamma(2 + offset) over the product, and not times it.
  hn::Mask<Tag<double>> is_below;
  Doubles product = doubles(1);
  Doubles derivative = doubles(0);
};

/// Pi times the distance from the nearest integer, which is exact before the product.
HWY_INLINE Doubles phase_of(Doubles x) {
  return hn::Mul(hn::Sub(x, hn::Round(x)), doubles(std::numbers::pi));
}

HWY_NOINLINE inline Doubles log_gamma(Doubles x) {
  const auto is_reflected = hn::Lt(x, doubles(-0.5));
  const Doubles a = hn::IfThenElse(is_reflected, hn::Neg(x), x);
  const auto is_far = hn::Ge(a, doubles(kStirlingStart));
  const GammaShift shift(a);
  const Doubles logarithm = log(hn::IfThenElse(is_far, a, hn::Abs(shift.product)));
  Doubles result = piecewise(
      is_far,
      [&]() OPDOCK_VECTOR_BODY {
        constexpr double kConstant = 0.4189385332046727;  // (log(2 pi) - 1) / 2
        const Doubles inverse = hn::Div(doubles(1), a);
        const Doubles rest = evaluate(series::kLgammaFar, hn::Mul(inverse, inverse));
        return hn::MulAdd(hn::Sub(a, doubles(0.5)), hn::Sub(logarithm, doubles(1)),
                          hn::MulAdd(rest, inverse, doubles(kConstant)));
      },
      [&]() OPDOCK_VECTOR_BODY {
        return hn::MulAdd(shift.offset, evaluate(series::kLgammaNear, shift.offset),
                          hn::IfThenElse(shift.is_below, hn::Neg(logarithm), logarithm));
      });
  if (!hn::AllFalse(Tag<double>(), is_reflected)) {
    const Doubles wave =
        hn::Abs(hn::Mul(hn::Mul(a, doubles(std::numbers::inv_pi)), sin(phase_of(a))));
    const auto is_pole = hn::And(is_reflected, hn::Eq(a, hn::Round(a)));
    result = hn::IfThenElse(is_reflected, hn::Neg(hn::Add(log(wave), result)), result);
    result = hn::IfThenElse(is_pole, hn::Inf(Tag<double>()), result);
  }
  return result;
}

HWY_NOINLINE inline Doubles digamma(Doubles x) {
  const auto is_reflected = hn::Lt(x, doubles(-0.5));
  const Doubles a = hn::IfThenElse(is_reflected, hn::Sub(doubles(1), x), x);
  Doubles result = piecewise(
      hn::Ge(a, doubles(kStirlingStart)),
      [&]() OPDOCK_VECTOR_BODY {
        const Doubles inverse = hn::Div(doubles(1), a);
        const Doubles rest = evaluate(series::kDigammaFar, hn::Mul(inverse, inverse));
        return hn::MulAdd(hn::MulSub(rest, inverse, doubles(0.5)), inverse, log(a));
      },
      [&]() OPDOCK_VECTOR_BODY {
        const GammaShift shift(a);
        const Doubles slope = hn::Div(shift.derivative, shift.product);
        return hn::Add(evaluate(series::kDigammaNear, shift.offset),
                       hn::IfThenElse(shift.is_below, hn::Neg(slope), slope));
      });
  if (!hn::AllFalse(Tag<double>(), is_reflected)) {
    const Doubles poles = hn::IfThenElse(hn::Eq(x, hn::Round(x)), hn::NaN(Tag<double>()),
                                         hn::Div(doubles(std::numbers::pi), tan(phase_of(x))));
    result = hn::Sub(result, hn::IfThenElseZero(is_reflected, poles));
  }
  return hn::IfThenElse(hn::Eq(x, doubles(0)), hn::CopySign(hn::Inf(Tag<double>()), hn::Neg(x)),
                        result);
}

/// Raises to one exponent. A small whole one is multiplied out, which is many times faster.
class Raiser {
 public:
  HWY_INLINE explicit Raiser(Doubles exponent) : exponent_(exponent) {
    Doubles rest = exponent;
    for (int bit = kBits - 1; bit >= 0; --bit) {
      has_bit_.at(bit) = hn::Ge(rest, doubles(1 << bit));
      rest = hn::Sub(rest, hn::IfThenElseZero(has_bit_.at(bit), doubles(1 << bit)));
    }
    is_small_ = hn::Eq(rest, doubles(0));
  }

  HWY_INLINE Doubles operator()(Doubles base) const {
    return piecewise(
        is_small_,
        [&]() OPDOCK_VECTOR_BODY {
          Doubles result = doubles(1);
          Doubles power = base;
          for (const auto has_bit : has_bit_) {
            result = hn::IfThenElse(has_bit, hn::Mul(result, power), result);
            power = hn::Mul(power, power);
          }
          return result;
        },
        [&]() OPDOCK_VECTOR_BODY { return exp(hn::Mul(exponent_, log(base))); });
  }

 private:
  static constexpr int kBits = 4;

  Doubles exponent_;
  std::array<hn::Mask<Tag<double>>, kBits> has_bit_;
  hn::Mask<Tag<double>> is_small_;
};

/// zeta(s, q) * q^(s - 1) for a positive q, by the formula of Euler and Maclaurin. That factor
/// keeps it in range where polygamma is and zeta is not.
HWY_NOINLINE inline Doubles scaled_zeta(Doubles s, Doubles q) {
  // The Bernoulli numbers B(2k) over (2k)!.
  constexpr std::array kWeights{1 / 12.0,
                                -1 / 720.0,
                                1 / 30240.0,
                                -1 / 1209600.0,
                                1 / 47900160.0,
                                -691 / 1307674368000.0,
                                1 / 74724249600.0,
                                -3617 / 10670622842880000.0,
                                43867 / 5109094217170944000.0,
                                -174611 / 802857662698291200000.0};
  constexpr int kDirectTerms = 8;
  const Raiser raise(s);
  const Doubles start = hn::Add(q, doubles(kDirectTerms));
  const Doubles inverse = hn::Div(doubles(1), start);
  Doubles rising = hn::Mul(s, inverse);
  Doubles corrections = doubles(0.5);
  Doubles next = hn::Add(s, doubles(1));
  for (const double weight : kWeights) {
    corrections = hn::MulAdd(rising, doubles(weight), corrections);
    rising = hn::Mul(rising, hn::Mul(hn::Mul(next, inverse), hn::MulAdd(next, inverse, inverse)));
    next = hn::Add(next, doubles(2));
  }
  const Doubles last = raise(hn::Div(q, start));
  // Where the terms have vanished, the corrections may have overflowed.
  Doubles sum = hn::IfThenZeroElse(hn::Eq(last, doubles(0)), hn::Mul(last, corrections));
  for (int step = kDirectTerms - 1; step > 0; --step) {
    sum = hn::Add(sum, raise(hn::Div(q, hn::Add(q, doubles(step)))));
  }
  const Doubles integral = hn::Div(hn::Div(hn::Mul(last, start), q), hn::Sub(s, doubles(1)));
  return hn::Add(integral, hn::Div(hn::Add(sum, doubles(1)), q));
}

HWY_NOINLINE inline Doubles positive_zeta(Doubles s, Doubles q) {
  const Doubles power = sleef::pow(q, hn::Sub(doubles(1), s));
  return hn::IfThenZeroElse(hn::Eq(power, doubles(0)), hn::Mul(scaled_zeta(s, q), power));
}

/// n! * zeta(n + 1, q) for a positive q.
HWY_NOINLINE inline Doubles positive_polygamma(Doubles n, Doubles q) {
  constexpr double kMostFactors = 170;
  const Doubles factor = piecewise(
      hn::Gt(n, doubles(kMostFactors)),
      [&]() OPDOCK_VECTOR_BODY {
        return exp(hn::NegMulAdd(n, log(q), log_gamma(hn::Add(n, doubles(1)))));
      },
      [&]() OPDOCK_VECTOR_BODY {
        Doubles product = doubles(1);
        Doubles step = hn::IfThenZeroElse(hn::Gt(n, doubles(kMostFactors)), n);
        for (auto is_left = hn::Gt(step, doubles(0)); !hn::AllFalse(Tag<double>(), is_left);
             is_left = hn::Gt(step, doubles(0))) {
          product = hn::IfThenElse(is_left, hn::Mul(product, hn::Div(step, q)), product);
          step = hn::Sub(step, doubles(1));
        }
        return product;
      });
  return hn::IfThenZeroElse(hn::Eq(factor, doubles(0)),
                            hn::Mul(scaled_zeta(hn::Add(n, doubles(1)), q), factor));
}

HWY_INLINE auto is_odd(Doubles whole) {
  const Doubles half = hn::Mul(whole, doubles(0.5));
  return hn::Not(hn::Eq(half, hn::Round(half)));
}

/// A multiple of zeta(s, q) for any q, given that for positive ones. The terms to the left of zero
/// are the difference of two sums that run the other way, so a far q takes no longer.
template <Doubles (*kPositive)(Doubles, Doubles)>
HWY_INLINE Doubles for_any_start(Doubles order, Doubles s, Doubles q) {
  const auto is_negative = hn::Lt(q, doubles(0));
  Doubles result = kPositive(order, hn::IfThenElse(is_negative, hn::Sub(q, hn::Floor(q)), q));
  if (!hn::AllFalse(Tag<double>(), is_negative)) {
    const Doubles left = hn::Sub(kPositive(order, hn::Sub(hn::Ceil(q), q)),
                                 kPositive(order, hn::Sub(doubles(1), q)));
    const Doubles sum = hn::Add(result, hn::IfThenElse(is_odd(s), hn::Neg(left), left));
    result = hn::IfThenElse(
        is_negative, hn::IfThenElse(hn::Eq(s, hn::Round(s)), sum, hn::NaN(Tag<double>())), result);
  }
  const auto is_pole = hn::And(hn::Le(q, doubles(0)), hn::Eq(q, hn::Round(q)));
  return hn::IfThenElse(is_pole, hn::Inf(Tag<double>()), result);
}

HWY_NOINLINE inline Doubles zeta(Doubles s, Doubles q) {
  const Doubles result = for_any_start<positive_zeta>(s, s, q);
  const Doubles outside =
      hn::IfThenElse(hn::Eq(s, doubles(1)), hn::Inf(Tag<double>()), hn::NaN(Tag<double>()));
  return hn::IfThenElse(hn::Gt(s, doubles(1)), result, outside);
}

HWY_NOINLINE inline Doubles polygamma(Doubles n, Doubles x) {
  return piecewise(
      hn::Eq(n, doubles(0)), [&]() OPDOCK_VECTOR_BODY { return digamma(x); },
      [&]() OPDOCK_VECTOR_BODY {
        const Doubles size = for_any_start<positive_polygamma>(n, hn::Add(n, doubles(1)), x);
        const auto is_order =
            hn::And(hn::Gt(n, doubles(0)), hn::Eq(hn::Sub(n, hn::Round(n)), doubles(0)));
        return hn::IfThenElse(is_order, hn::IfThenElse(is_odd(n), size, hn::Neg(size)),
                              hn::NaN(Tag<double>()));
      });
}

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
