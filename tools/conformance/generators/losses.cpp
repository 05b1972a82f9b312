// Distances and the CTC recursion, at sizes on either side of a kernel's likely blocks.
#include <limits>

#include "tools/conformance/suite.hpp"

namespace opdock::conformance {
namespace {

constexpr Tolerance kSummed{Tolerance::Kind::general, 32};

void add_orders(Suite& suite, const Case& call) {
  for (const double order : {2.0, 0.0, 1.0, 3.5, std::numeric_limits<double>::infinity()}) {
    suite.add_essential(call.with("p", order));
    suite.add(call.with("p", order).filled(Fill::nans));
  }
}

}  // namespace

void generate_cdist(Suite& suite) {
  const auto call = [&](const Dims& left, const Dims& right) {
    return suite.call({{"x1", suite.tensor(left)}, {"x2", suite.tensor(right)}}, kSummed);
  };
  suite.add_arrangements(call({2, 5, 7}, {2, 6, 7}));
  for (const Case& each : {call({2, 1, 5, 3}, {3, 4, 3}), call({133, 9}, {70, 9}),
                           call({3, 700}, {5, 700}), call({0, 3}, {2, 3}), call({2, 0}, {3, 0})}) {
    add_orders(suite, each);
  }
}

void generate_pdist(Suite& suite) {
  const auto call = [&](const Dims& sizes) {
    return suite.call({{"input", suite.tensor(sizes)}}, kSummed);
  };
  suite.add_arrangements(call({6, 7}));
  for (const Case& each : {call({161, 9}), call({4, 700}), call({1, 3}), call({3, 0})}) {
    add_orders(suite, each);
  }
}

void generate_ctc_forward(Suite& suite) {
  constexpr int64_t kClasses = 6;
  for (const int64_t labels : {0, 1, 4, 37}) {
    const int64_t steps = (2 * labels) + 3;
    const Operand targets{labels == 4 ? int32 : int64, {3, labels}, Fill::range,
                          Arrangement::dense,          1,           kClasses - 1};
    const Case call = suite.call({{"log_probs", suite.tensor({steps, 3, kClasses})},
                                  {"targets", targets},
                                  {"input_lengths", Dims{steps, steps - 1, labels / 2}},
                                  {"target_lengths", Dims{labels, labels / 2, labels}}},
                                 kSummed);
    suite.add_essential(call);
    suite.add(call.with("per_label", true).with("blank", 2));
    suite.add_arrangements(call);
  }
}

}  // namespace opdock::conformance
