#include "tools/conformance/comparison.hpp"

#include <cmath>

#include "registry/promotion.hpp"

namespace opdock::conformance {
namespace {

using Kind = Tolerance::Kind;

bool is_finite(Number value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); }
bool is_infinite(Number value) { return std::isinf(value.real()) || std::isinf(value.imag()); }
bool is_same(double left, double right) {
  return left == right || (std::isnan(left) && std::isnan(right));
}

/// Judges the elements of one result.
class Judge {
 public:
  Judge(const Case& call, const Array& actual, const Array& expected, const Array* magnitude)
      : tolerance_(call.tolerance),
        actual_(actual),
        expected_(expected),
        magnitude_(magnitude),
        stored_(Format::of(actual.dtype())),
        computed_(Format::of(widened(actual.dtype()))) {
    // A reference that is no wider than the result may be as far off as the result.
    tolerance_.factor *= real_dtype(expected.dtype()) == real_dtype(actual.dtype()) ? 2 : 1;
    const bool is_judged_as_a_whole = tolerance_.kind == Kind::general &&
                                      call.op->kind != OD_KIND_FORMULA && call.op->rule != "map";
    for (int64_t index = 0;
         is_judged_as_a_whole && is_inexact(actual.dtype()) && index < expected.count(); ++index) {
      const Number value = expected.number(index);
      largest_ = is_finite(value) ? std::max(largest_, std::abs(value)) : largest_;
    }
  }

  bool accepts(int64_t index) const {
    if (!is_inexact(actual_.dtype())) {
      return actual_.integer(index) == expected_.integer(index);
    }
    const Number actual = actual_.number(index);
    const Number expected = expected_.number(index);
    if (!is_complex(actual_.dtype()) || tolerance_.kind <= Kind::equal) {
      const double allowed = slack(index);
      return accepts_real(actual.real(), expected.real(), allowed) &&
             (!is_complex(actual_.dtype()) || accepts_real(actual.imag(), expected.imag(), 0));
    }
    const Number rounded{stored_.round(expected.real()), stored_.round(expected.imag())};
    if (is_finite(rounded)) {
      return std::abs(actual - expected) <= slack(index) + stored_.spacing(std::abs(expected));
    }
    // C99 has one complex infinity, whatever the signs and the other part.
    return !is_finite(actual) && is_infinite(actual) == is_infinite(rounded);
  }

  /// Whether the result is what the reference gives in the case's own dtype, and a jump lies
  /// between that and float64: a rounding to a whole number, or an overflow on the way.
  bool is_across_a_jump(int64_t index, const Array& narrow) const {
    const bool is_general = tolerance_.kind == Kind::general;
    if (!is_inexact(actual_.dtype())) {
      return is_general && actual_.integer(index) == narrow.integer(index);
    }
    const Number actual = actual_.number(index);
    const Number expected = expected_.number(index);
    const bool is_step = actual.real() == std::floor(actual.real()) &&
                         (tolerance_.kind == Kind::function || is_general) &&
                         std::abs(actual - expected) == 1;
    return is_same(actual.real(), narrow.number(index).real()) &&
           is_same(actual.imag(), narrow.number(index).imag()) &&
           (is_step || (is_general && !(is_finite(actual) && is_finite(expected))));
  }

 private:
  double slack(int64_t index) const {
    const double size = std::abs((magnitude_ != nullptr ? *magnitude_ : expected_).number(index));
    return std::max(usual_slack(index), tolerance_.declared * std::max({size, largest_, 1.0}));
  }

  double usual_slack(int64_t index) const {
    if (tolerance_.kind <= Kind::equal) {
      return 0;
    }
    const double size = std::abs(expected_.number(index));
    if (tolerance_.kind == Kind::function) {
      return tolerance_.factor * computed_.spacing(size);
    }
    const double per_size = tolerance_.factor * computed_.roundoff();
    const double of_halves =
        is_half(actual_.dtype()) ? tolerance_.half_roundings * stored_.roundoff() : 0;
    if (tolerance_.kind == Kind::general) {
      const double scale = std::max(size, largest_);
      return (per_size * std::max(scale, 1.0)) + (of_halves * scale);
    }
    const double terms = std::abs(magnitude_->number(index));
    const double underflow = tolerance_.half_roundings * stored_.spacing(0);
    return ((per_size + of_halves) * terms) + underflow;
  }

  bool accepts_real(double actual, double expected, double slack) const {
    if (!std::isfinite(expected)) {
      // A weight that is rounded to a half type may become zero, and then meet an infinity.
      const bool may_underflow = tolerance_.kind == Kind::general &&
                                 tolerance_.half_roundings > 0 && is_half(actual_.dtype());
      return is_same(actual, expected) || (may_underflow && std::isnan(actual));
    }
    if (actual == 0 && expected == 0 &&
        (tolerance_.kind == Kind::identical || tolerance_.kind == Kind::function)) {
      return std::signbit(actual) == std::signbit(expected);
    }
    return std::abs(actual - expected) <= slack ||
           (actual >= stored_.round(expected - slack) && actual <= stored_.round(expected + slack));
  }

  Tolerance tolerance_;
  const Array& actual_;
  const Array& expected_;
  const Array* magnitude_;
  Format stored_;
  Format computed_;
  double largest_ = 0;
};

/// For an element-wise call, the operands' elements at `index`.
std::string describe_operands(const Case& call, const std::vector<Array>& data, const Array& result,
                              int64_t index) {
  std::string values;
  for (const Array& array : data) {
    if (array.sizes() != result.sizes()) {
      return {};
    }
    values += text(values.empty() ? ", for " : " and ", array.describe(index));
  }
  return call.op->kind == OD_KIND_FORMULA || call.op->rule == "map" ? values : "";
}

}  // namespace

std::string find_difference(const Case& call, const std::vector<Array>& data,
                            const std::vector<Array>& actual, const std::vector<Array>& expected,
                            const Reference& reference) {
  if (!std::ranges::equal(actual, expected, {}, &Array::sizes, &Array::sizes)) {
    return text("a result has the wrong shape: the first is ", actual.at(0).sizes(),
                ", and should be ", expected.at(0).sizes());
  }
  std::vector<Array> magnitudes;
  std::vector<Array> narrow;
  for (size_t result = 0; result < actual.size(); ++result) {
    if (call.tolerance.kind == Kind::terms && is_inexact(actual[result].dtype())) {
      magnitudes = reference.magnitudes(call, data);
    }
    const Judge judge(call, actual[result], expected[result],
                      magnitudes.empty() ? nullptr : &magnitudes[result]);
    std::vector<int64_t> wrong;
    std::ranges::copy_if(std::views::iota(int64_t{0}, actual[result].count()),
                         std::back_inserter(wrong),
                         [&](int64_t index) { return !judge.accepts(index); });
    if (!wrong.empty() && narrow.empty()) {
      narrow = reference.narrow_results(call, data);
    }
    std::erase_if(wrong,
                  [&](int64_t index) { return judge.is_across_a_jump(index, narrow[result]); });
    if (!wrong.empty()) {
      const int64_t first = wrong.front();
      return text(wrong.size(), " of ", actual[result].count(), " elements of result ", result,
                  " are wrong: at ", actual[result].position(first), " it is ",
                  actual[result].describe(first), " and should be ",
                  expected[result].describe(first),
                  describe_operands(call, data, actual[result], first));
    }
  }
  return {};
}

}  // namespace opdock::conformance
