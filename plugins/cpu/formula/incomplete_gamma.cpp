#include "plugins/cpu/formula/incomplete_gamma.hpp"

#include <boost/math/special_functions/gamma.hpp>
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

}  // namespace

double lower_gamma(double a, double x) {
  const std::optional<double> edge = lower_at_edge(a, x);
  return edge ? *edge : boost::math::gamma_p(a, x, Policy());
}

double upper_gamma(double a, double x) {
  const std::optional<double> edge = lower_at_edge(a, x);
  return edge ? 1 - *edge : boost::math::gamma_q(a, x, Policy());
}

}  // namespace opdock::cpu
