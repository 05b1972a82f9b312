// The loops of `attention` that turn scores into weights.
#pragma once

#include "plugins/cpu/linear/matrix.hpp"

namespace opdock::cpu {

/// For each of some queries, what the keys so far add up to: the largest score, and relative to its
/// exponential, the sum of the weights and that of the weighted values.
template <class Real>
struct Tally {
  Tally from(int64_t row) const { return {peaks + row, sums + row, totals.from(row, 0)}; }

  Real* peaks;
  Real* sums;
  /// The stride is whole vectors, all of which are in use.
  Rows<Real> totals;
};

/// A row of scores has room for whole vectors.
template <class Real>
struct ScoreLoops {
  static constexpr int64_t kMostRows = 48;
  static constexpr int64_t kMostKeys = 512;

  /// Makes the scores -inf where the mask is true.
  void (*hide)(const bool* mask, int64_t step, int64_t count, Real* scores);
  /// Replaces scores with weights, and brings the tally to their scale. It adds them to its sums.
  void (*weigh)(Rows<Real> scores, int64_t rows, int64_t count, const Tally<Real>& tally);
  /// Makes the weights 0 where the bits at those positions are.
  void (*drop)(const uint8_t* bits, int64_t step, Interval positions, Real* weights);
  /// Narrows `keys` to the first and last that an adjacent mask leaves, and says whether it hides
  /// any between them.
  bool (*trim)(const bool* mask, Interval& keys);
  bool (*are_finite)(const Real* vectors, int64_t count);
};

template <class Real>
ScoreLoops<Real> find_score_loops();

}  // namespace opdock::cpu
