// The circular functions of vectors and their inverses, each within 4 ULP for every argument.
#if defined(OPDOCK_CPU_TRIGONOMETRY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_CPU_TRIGONOMETRY_INL
#undef OPDOCK_CPU_TRIGONOMETRY_INL
#else
#define OPDOCK_CPU_TRIGONOMETRY_INL
#endif

#include "plugins/cpu/formula/elementary-inl.hpp"
#include "plugins/cpu/formula/elementary_series.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {

// Pi / 2 is the sum of these, to 72 bits.
inline constexpr std::array kRightAngle{0x1.921fb6p0F, -0x1.777a5cp-25F, -0x1.ee59dap-50F};

/// An angle's magnitude, as a number of right angles and what is left over.
class Quadrant {
 public:
  /// Above this the reduction loses digits. So it does without fused multiply-adds.
  static constexpr double kLimit = HWY_NATIVE_FMA == 0 ? 0 : 65536;

  HWY_INLINE explicit Quadrant(Floats angle) {
    // Adding this rounds to an integer, and leaves it in the low bits.
    const Floats shift = floats(0x1.8p23F);
    Floats rest = hn::Abs(angle);
    const Floats shifted = hn::MulAdd(rest, floats(2 * std::numbers::inv_pi_v<float>), shift);
    for (const float part : kRightAngle) {
      rest = hn::NegMulAdd(hn::Sub(shifted, shift), floats(part), rest);
    }
    const Floats square = hn::Mul(rest, rest);
    count_ = as_bits(shifted);
    sine_ = hn::MulAdd(hn::Mul(rest, square), evaluate(series::kSin, square), rest);
    cosine_ = hn::MulAdd(square, evaluate(series::kCos, square), floats(1));
  }

  /// The sine of the angle, after it is turned by more right angles.
  HWY_INLINE Floats sine(int turns) const {
    const auto count = hn::Add(count_, integers(turns));
    return flipped_by(hn::IfNegativeThenElse(as_floats(hn::ShiftLeft<31>(count)), cosine_, sine_),
                      as_floats(hn::ShiftLeft<30>(count)));
  }

 private:
  Vector<int32_t> count_;
  Floats sine_;
  Floats cosine_;
};

/// SLEEF picks a reduction by the largest lane, so each range of angles goes to it apart.
template <Doubles (*kFunction)(Doubles)>
HWY_NOINLINE Doubles by_range(Doubles x) {
  const auto is_small = hn::Lt(hn::Abs(x), doubles(15));
  if (HWY_LIKELY(hn::AllTrue(Tag<double>(), is_small))) {
    return kFunction(x);
  }
  Doubles result = x;
  const auto is_bounded = hn::Lt(hn::Abs(x), doubles(1e6));
  const auto is_reducible = hn::Lt(hn::Abs(x), doubles(1e14));
  for (const auto range : {is_small, hn::AndNot(is_small, is_bounded),
                           hn::AndNot(is_bounded, is_reducible), hn::Not(is_reducible)}) {
    if (!hn::AllFalse(Tag<double>(), range)) {
      result = hn::IfThenElse(range, kFunction(hn::IfThenElseZero(range, x)), result);
    }
  }
  return result;
}

HWY_INLINE Doubles sin(Doubles x) { return by_range<sleef::sin>(x); }
HWY_INLINE Doubles cos(Doubles x) { return by_range<sleef::cos>(x); }
HWY_INLINE Doubles tan(Doubles x) { return by_range<sleef::tan>(x); }

/// `result`, with `kGeneral` of the angles that are too large for a `Quadrant`.
template <Doubles (*kGeneral)(Doubles)>
HWY_INLINE Floats for_any_angle(Floats result, Floats x) {
  const auto is_large = beyond(x, Quadrant::kLimit);
  return HWY_LIKELY(hn::AllFalse(Tag<float>(), is_large))
             ? result
             : hn::IfThenElse(is_large, in_doubles<kGeneral>(x), result);
}

HWY_INLINE Floats sin(Floats x) {
  return for_any_angle<sin>(flipped_by(Quadrant(x).sine(0), x), x);
}

HWY_INLINE Floats cos(Floats x) { return for_any_angle<cos>(Quadrant(x).sine(1), x); }

HWY_INLINE Floats tan(Floats x) {
  const Quadrant quadrant(x);
  return for_any_angle<tan>(flipped_by(hn::Div(quadrant.sine(0), quadrant.sine(1)), x), x);
}

/// asin(|x|) where |x| is at most 0.5, and half of acos(|x|) elsewhere.
HWY_INLINE Floats reduced_asin(Floats x) {
  const auto is_far = beyond(x, 0.5);
  const Floats square =
      hn::IfThenElse(is_far, hn::NegMulAdd(hn::Abs(x), floats(0.5F), floats(0.5F)), hn::Mul(x, x));
  const Floats sine = hn::IfThenElse(is_far, hn::Sqrt(square), hn::Abs(x));
  return hn::MulAdd(hn::Mul(sine, square), evaluate(series::kAsin, square), sine);
}

HWY_INLINE Floats asin(Floats x) {
  const Floats angle = reduced_asin(x);
  const Floats far = hn::NegMulAdd(angle, floats(2), floats(kRightAngle[0]));
  return hn::CopySign(hn::IfThenElse(beyond(x, 0.5), far, angle), x);
}

HWY_INLINE Floats acos(Floats x) {
  const Floats angle = hn::CopySign(reduced_asin(x), x);
  const Floats start = hn::IfNegativeThenElseZero(x, floats(std::numbers::pi_v<float>));
  return hn::IfThenElse(beyond(x, 0.5), hn::MulAdd(angle, floats(2), start),
                        hn::Sub(floats(kRightAngle[0]), angle));
}

/// The angle of a point whose coordinates are not negative, and not both zero or both infinite.
HWY_INLINE Floats first_quadrant_angle(Floats y, Floats x) {
  const auto is_steep = hn::Gt(y, x);
  const Floats slope = hn::Div(hn::IfThenElse(is_steep, x, y), hn::IfThenElse(is_steep, y, x));
  const Floats square = hn::Mul(slope, slope);
  const Floats angle = hn::MulAdd(hn::Mul(slope, square), evaluate(series::kAtan, square), slope);
  return hn::IfThenElse(is_steep, hn::Sub(floats(kRightAngle[0]), angle), angle);
}

HWY_INLINE Floats atan(Floats x) {
  return hn::CopySign(first_quadrant_angle(hn::Abs(x), floats(1)), x);
}

HWY_INLINE Floats atan2(Floats y, Floats x) {
  const Floats height = hn::Abs(y);
  const Floats diagonal =
      hn::IfThenZeroElse(hn::Eq(y, floats(0)), floats(std::numbers::pi_v<float> / 4));
  const Floats angle = hn::IfThenElse(hn::Eq(height, hn::Abs(x)), diagonal,
                                      first_quadrant_angle(height, hn::Abs(x)));
  return hn::CopySign(
      hn::IfNegativeThenElse(x, hn::Sub(floats(std::numbers::pi_v<float>), angle), angle), y);
}

HWY_INLINE Doubles asin(Doubles x) { return sleef::asin(x); }
HWY_INLINE Doubles acos(Doubles x) { return sleef::acos(x); }
HWY_INLINE Doubles atan(Doubles x) { return sleef::atan(x); }
HWY_INLINE Doubles atan2(Doubles y, Doubles x) { return sleef::atan2(y, x); }

template <class V, class T = hn::TFromV<V>>
HWY_INLINE V hypot(V x, V y) {
  using Limits = std::numeric_limits<T>;
  const V sum = hn::MulAdd(x, x, hn::Mul(y, y));
  const auto is_ordinary = hn::And(hn::Gt(sum, splat<V>(Limits::min() / Limits::epsilon())),
                                   hn::Lt(sum, splat<V>(Limits::infinity())));
  const auto is_origin = hn::And(hn::Eq(x, splat<V>(0)), hn::Eq(y, splat<V>(0)));
  return patched(
      hn::Sqrt(sum), hn::Not(hn::Or(is_ordinary, is_origin)),
      [](T first, T second) { return std::hypot(first, second); }, x, y);
}

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
