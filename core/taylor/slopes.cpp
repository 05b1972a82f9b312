#include "core/taylor/slopes.hpp"

#include <numbers>

#include "registry/base_functions.hpp"

namespace opdock::core::taylor {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::ln10;
using std::numbers::ln2;

/// An even function with a removable singularity at zero: `far`, or near zero its power series.
/// `ratio(k)` is that of the coefficients of x^2k and of the term before.
Series patched_at_zero(Series x, Series far, Series first_term, double (*ratio)(double)) {
  constexpr double kRadius = 4;
  constexpr int kTermsForFloat64 = 18;
  const Series square = x * x;
  Series sum = x.number(1);
  for (int term = kTermsForFloat64 + (x.algebra().order() / 2); term > 0; --term) {
    sum = (ratio(term) * square * sum) + 1;
  }
  const Series is_near = x.algebra().constant(bool_, [=] { return ops::abs(x[0]) < kRadius; });
  return select(is_near, first_term * sum, far);
}

Series bessel_slope(od_function function, Series x, Series result) {
  const auto of_x = [&](od_function other) { return apply(other, x); };
  switch (function) {
    case OD_FN_BESSEL_I0E:
      return of_x(OD_FN_BESSEL_I1E) - (side_of(x) * result);
    case OD_FN_BESSEL_I1E:
      return of_x(OD_FN_BESSEL_I0E) - (side_of(x) * result) -
             patched_at_zero(x, result / x, 0.5 * apply(OD_FN_EXP, -of_x(OD_FN_ABS)),
                             [](double k) { return 1 / (4 * k * (k + 1)); });
    case OD_FN_BESSEL_J0:
      return -of_x(OD_FN_BESSEL_J1);
    case OD_FN_BESSEL_J1:
      return of_x(OD_FN_BESSEL_J0) - patched_at_zero(x, result / x, x.number(0.5), [](double k) {
               return -1 / (4 * k * (k + 1));
             });
    case OD_FN_BESSEL_K0E:
      return result - of_x(OD_FN_BESSEL_K1E);
    case OD_FN_BESSEL_K1E:
      return result - of_x(OD_FN_BESSEL_K0E) - (result / x);
    case OD_FN_BESSEL_Y0:
      return -of_x(OD_FN_BESSEL_Y1);
    default:
      return of_x(OD_FN_BESSEL_Y0) - (result / x);
  }
}

Series inverse_slope(od_function function, Series x) {
  const auto root = [](Series square) { return apply(OD_FN_SQRT, square); };
  switch (function) {
    case OD_FN_ASIN:
      return 1 / (root(1 - x) * root(x + 1));
    case OD_FN_ACOS:
      return -1 / (root(1 - x) * root(x + 1));
    case OD_FN_ATAN:
      return 1 / ((x * x) + 1);
    case OD_FN_ASINH:
      return 1 / (is_complex(x.dtype()) ? root((x * x) + 1) : apply(OD_FN_HYPOT, x, x.number(1)));
    case OD_FN_ACOSH:
      return 1 / (root(x + -1) * root(x + 1));
    default:
      return 1 / ((1 - x) * (x + 1));
  }
}

/// `series` is a difference, whose value cancels in the function's tails and whose derivatives do
/// not.
Series with_value(Series series, Series accurate) {
  return series.algebra().varying(
      series.dtype(), [=](Series, int order) { return order == 0 ? accurate[0] : series[order]; });
}

Series unary_slope(od_function function, Series x, Series result) {
  switch (function) {
    case OD_FN_SQRT:
      return 0.5 / result;
    case OD_FN_EXP:
      return result;
    case OD_FN_EXP2:
      return ln2 * result;
    case OD_FN_EXPM1:
      return apply(OD_FN_EXP, x);
    case OD_FN_LOG:
      return 1 / x;
    case OD_FN_LOG2:
      return (1 / ln2) / x;
    case OD_FN_LOG10:
      return (1 / ln10) / x;
    case OD_FN_LOG1P:
      return 1 / (x + 1);
    case OD_FN_SIN:
      return apply(OD_FN_COS, x);
    case OD_FN_COS:
      return -apply(OD_FN_SIN, x);
    case OD_FN_TAN:
      return (result * result) + 1;
    case OD_FN_SINH:
      return apply(OD_FN_COSH, x);
    case OD_FN_COSH:
      return apply(OD_FN_SINH, x);
    case OD_FN_TANH:
      return with_value(1 - (result * result), 1 / (apply(OD_FN_COSH, x) * apply(OD_FN_COSH, x)));
    case OD_FN_SIGMOID:
      return with_value(result - (result * result), result * apply(OD_FN_SIGMOID, -x));
    case OD_FN_ERF:
      return 2 * inv_sqrtpi * apply(OD_FN_EXP, -(x * x));
    case OD_FN_ERFC:
      return -2 * inv_sqrtpi * apply(OD_FN_EXP, -(x * x));
    case OD_FN_ERFINV:
      return 0.5 / inv_sqrtpi * apply(OD_FN_EXP, result * result);
    case OD_FN_LGAMMA:
      return apply(OD_FN_DIGAMMA, x);
    case OD_FN_DIGAMMA:
      return apply(OD_FN_POLYGAMMA, x.number(1), x);
    default:
      return function >= OD_FN_BESSEL_I0E ? bessel_slope(function, x, result)
                                          : inverse_slope(function, x);
  }
}

Series is_zero(Series series) {
  return series.algebra().constant(bool_, [=] { return ops::equal(series[0], 0); });
}

Series power_slope(int place, Series base, Series exponent, Series result) {
  if (place == 1) {
    return result * apply(OD_FN_LOG, select(is_zero(base), base.number(1), base));
  }
  // The derivatives of a polynomial end in zeros, and not in zero times a negative power of zero.
  const Series lower = exponent + -1;
  return exponent *
         apply(OD_FN_POW, base,
               exponent.is_constant() ? select(is_zero(exponent), exponent, lower) : lower);
}

/// By the second operand.
Series special_slope(od_function function, Series a, Series x) {
  if (function == OD_FN_POLYGAMMA) {
    return apply(function, a + 1, x);
  }
  if (function == OD_FN_ZETA) {
    return -a * apply(function, a + 1, x);
  }
  const Series power = select(is_zero(a + -1), x.number(0), (a + -1) * apply(OD_FN_LOG, x));
  const Series density = apply(OD_FN_EXP, power - x - apply(OD_FN_LGAMMA, a));
  return function == OD_FN_IGAMMA ? density : -density;
}

}  // namespace

Series slope(od_function function, int place, Series x, Series y, Series result) {
  switch (function) {
    case OD_FN_POW:
      return power_slope(place, x, y, result);
    case OD_FN_FMOD:
    case OD_FN_FLOOR_MOD:
      return place == 0 ? x.number(1) : apply(OD_FN_ROUND_EVEN, (result - x) / y);
    case OD_FN_LDEXP:
      return place == 0 ? apply(OD_FN_EXP2, y) : ln2 * result;
    case OD_FN_HYPOT:
      return (place == 0 ? x : y) / result;
    case OD_FN_ATAN2:
      return (place == 0 ? y : -x) / apply(OD_FN_HYPOT, x, y) / apply(OD_FN_HYPOT, x, y);
    default:
      if (y && place == 0) {
        fail(OD_UNSUPPORTED, "there is no rule for the derivative of ",
             kBaseFunctions[function].name, " by its first operand");
      }
      return y ? special_slope(function, x, y) : unary_slope(function, x, result);
  }
}

Series sinc(Series x) {
  const Series angle = std::numbers::pi * x;
  return patched_at_zero(angle, apply(OD_FN_SIN, angle) / angle, x.number(1),
                         [](double k) { return -1 / (2 * k * ((2 * k) + 1)); });
}

}  // namespace opdock::core::taylor
