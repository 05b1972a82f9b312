// The loops of `attention` that read and write its operands in their own dtypes.
#pragma once

#include "opdock/dtype.hpp"
#include "plugins/cpu/linear/matrix.hpp"

namespace opdock::cpu {

/// Queries, keys or values. They are listed one by one, since pages and heads scatter them.
struct Tokens {
  /// For `dot` and `mix`, the list goes on for this many more. They read to the end of a vector of
  /// scores, and fetch tokens into the cache beyond that.
  static constexpr int64_t kSpare = 80;

  const std::byte* const* starts;
  int64_t count;
  int64_t features;
  /// From one feature to the next, in elements.
  int64_t step;
};

/// `Real` is the type of the arithmetic.
template <class Real>
struct ElementLoops {
  /// Writes a row for each token, times the factor.
  void (*load)(const Tokens& tokens, Real factor, Rows<Real> target);
  void (*add)(const std::byte* source, int64_t step, int64_t count, Real* target);
  /// Writes quotients. It is null for integers.
  void (*store)(const Real* source, int64_t count, Real divisor, std::byte* target);

  // The two products, for so few queries that packing would not pay. The tokens' step must be 1.
  /// Writes whole vectors of scores.
  void (*dot)(Matrix<Real> queries, int64_t rows, const Tokens& keys, Rows<Real> scores);
  void (*mix)(Matrix<Real> weights, int64_t rows, const Tokens& values, Rows<Real> totals);
};

template <class Real>
ElementLoops<Real> find_element_loops(DType dtype);

}  // namespace opdock::cpu
