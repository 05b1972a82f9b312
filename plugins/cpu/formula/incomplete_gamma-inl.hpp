// The incomplete gamma functions of vectors, to the accuracy of a float.
#if defined(OPDOCK_CPU_INCOMPLETE_GAMMA_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_CPU_INCOMPLETE_GAMMA_INL
#undef OPDOCK_CPU_INCOMPLETE_GAMMA_INL
#else
#define OPDOCK_CPU_INCOMPLETE_GAMMA_INL
#endif

#include "plugins/cpu/formula/gamma-inl.hpp"
#include "plugins/cpu/formula/incomplete_gamma.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {

inline constexpr double kRoughTolerance = 1e-13;

/// The sum of x^k / (a (a + 1) ... (a + k)). A lane stops when it has converged, so that its
/// result does not depend on the others.
HWY_INLINE Doubles lower_series(Doubles a, Doubles x, hn::Mask<Tag<double>> is_active) {
  Doubles term = hn::Div(doubles(1), a);
  Doubles sum = term;
  while (!hn::AllFalse(Tag<double>(), is_active)) {
    // Two terms for one division.
    const Doubles first = hn::Add(a, doubles(1));
    a = hn::Add(a, doubles(2));
    const Doubles common = hn::Mul(term, hn::Div(x, hn::Mul(first, a)));
    term = hn::Mul(common, x);
    sum = hn::Add(sum, hn::IfThenElseZero(is_active, hn::MulAdd(common, a, term)));
    is_active = hn::And(is_active, hn::Gt(term, hn::Mul(sum, doubles(kRoughTolerance))));
  }
  return sum;
}

/// Legendre's continued fraction, from the recurrences of its numerators and denominators.
HWY_INLINE Doubles upper_fraction(Doubles a, Doubles x, hn::Mask<Tag<double>> is_active) {
  Doubles step = hn::Add(hn::Sub(x, a), doubles(1));
  std::array numerators{doubles(0), doubles(1)};
  std::array denominators{doubles(1), step};
  Doubles result = doubles(0);
  for (Doubles k = doubles(1); !hn::AllFalse(Tag<double>(), is_active);
       k = hn::Add(k, doubles(1))) {
    const Doubles weight = hn::Mul(k, hn::Sub(a, k));
    step = hn::Add(step, doubles(2));
    numerators = {numerators[1], hn::MulAdd(step, numerators[1], hn::Mul(weight, numerators[0]))};
    denominators = {denominators[1],
                    hn::MulAdd(step, denominators[1], hn::Mul(weight, denominators[0]))};
    const Doubles next = hn::Div(numerators[1], denominators[1]);
    const auto moves = hn::Gt(hn::Abs(hn::Sub(next, result)), hn::Mul(next, doubles(1e-9)));
    result = hn::IfThenElse(is_active, next, result);
    is_active = hn::And(is_active, moves);
  }
  return result;
}

template <bool kIsUpper>
HWY_NOINLINE Doubles rough_incomplete_gamma(Doubles a, Doubles x) {
  // Within these bounds, both methods converge in a few dozen steps and nothing overflows.
  const auto is_moderate = hn::And(hn::And(hn::Gt(a, doubles(1e-3)), hn::Lt(a, doubles(300))),
                                   hn::And(hn::Gt(x, doubles(0)), hn::Lt(x, doubles(1e4))));
  const auto is_far = hn::Gt(x, hn::Add(a, doubles(4)));
  const Doubles ratio = hn::IfThenElse(is_far, upper_fraction(a, x, hn::And(is_far, is_moderate)),
                                       lower_series(a, x, hn::AndNot(is_far, is_moderate)));
  const Doubles tail = hn::Mul(ratio, exp(hn::Sub(hn::MulSub(a, log(x), x), log_gamma(a))));
  const Doubles result =
      hn::IfThenElse(kIsUpper ? is_far : hn::Not(is_far), tail, hn::Sub(doubles(1), tail));
  return patched(result, hn::Not(is_moderate), kIsUpper ? upper_gamma : lower_gamma, a, x);
}

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
