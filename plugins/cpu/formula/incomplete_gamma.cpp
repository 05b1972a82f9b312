#include "plugins/cpu/formula/incomplete_gamma.hpp"

#include <algorithm>
#include <array>
#include <boost/math/special_functions/gamma.hpp>
#include <numbers>
#include <optional>

namespace opdock::cpu {
namespace {

namespace policies = boost::math::policies;
using Policy = policies::policy<
    policies::domain_error<policies::ignore_error>, policies::pole_error<policies::ignore_error>,
    policies::overflow_error<policies::ignore_error>,
    policies::evaluation_error<policies::ignore_error>, policies::promote_double<false>>;

/// The lower function at the edges of its domain and outside it, which Boost does not take.
std::optional<double> lower_at_edge(double a, double x) {
  if (std::isunordered(a, x) || a < 0 || x < 0 || (a == x && (a == 0 || std::isinf(a)))) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  // So far out, the distribution is narrower than the gap between two doubles.
  constexpr double kSharp = 1e40;
  if (a == 0 || x == 0 || a > kSharp || x > kSharp) {
    return x == a ? 0.5 : static_cast<double>(x > a);
  }
  return std::nullopt;
}

/// Three terms of Temme's expansion in 1 / a (DLMF 8.12).
double tail_of_large_shape(double a, double x, bool is_upper) {
  // Past these bounds the smaller tail has long underflowed.
  const double excess = std::clamp((x - a) / a, -0.5, 0.5);
  const double exponent = boost::math::log1pmx(excess, Policy());
  const double eta = std::copysign(std::sqrt(-2 * exponent), excess);
  constexpr std::array kFirst{-1.0 / 3,   1.0 / 12,        -2.0 / 135,  1.0 / 864,
                              1.0 / 2835, -139.0 / 777600, 1.0 / 25515, -571.0 / 261273600};
  constexpr std::array kSecond{-1.0 / 540, -1.0 / 288, 1.0 / 378, -77.0 / 77760};
  constexpr double kThird = 25.0 / 6048;
  using boost::math::tools::evaluate_polynomial;
  const double series =
      evaluate_polynomial(kFirst, eta) + ((evaluate_polynomial(kSecond, eta) + (kThird / a)) / a);
  const double rest = series * std::exp(a * exponent) / std::sqrt(2 * std::numbers::pi * a);
  const double side = is_upper ? 1 : -1;
  return (std::erfc(side * eta * std::sqrt(a / 2)) / 2) + (side * rest);
}

double tail(double a, double x, bool is_upper) {
  if (const std::optional<double> edge = lower_at_edge(a, x)) {
    return is_upper ? 1 - *edge : *edge;
  }
  // Boost's series lose digits as a grows, and give up silently after a million terms.
  constexpr double kLarge = 1e5;
  if (a >= kLarge) {
    return tail_of_large_shape(a, x, is_upper);
  }
  // Below this the upper tail is in proportion to a, whose gamma function may overflow.
  constexpr double kTiny = 1e-30;
  if (a < kTiny) {
    return is_upper ? boost::math::gamma_q(kTiny, x, Policy()) * (a / kTiny) : 1;
  }
  return is_upper ? boost::math::gamma_q(a, x, Policy()) : boost::math::gamma_p(a, x, Policy());
}

}  // namespace

double lower_gamma(double a, double x) { return tail(a, x, false); }

double upper_gamma(double a, double x) { return tail(a, x, true); }

}  // namespace opdock::cpu
