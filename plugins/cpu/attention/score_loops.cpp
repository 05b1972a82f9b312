#include "plugins/cpu/attention/score_loops.hpp"

#include <array>
#include <cstring>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/attention/score_loops.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/elementary-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

// A peak may miss a NaN, which then spreads through the sum. A peak is never -inf, so a score of
// -inf always weighs 0.

template <class Real>
constexpr Real kHidden = -std::numeric_limits<Real>::infinity();

/// exp(x) for x up to 0. A weight that would be subnormal is 0, since its products would be slow.
HWY_INLINE Floats decay(Floats x) {
  const BinaryExponent exponent(x);
  return hn::IfThenZeroElse(hn::Lt(x, floats(-87)),
                            hn::MulAdd(exponent.excess(x), exponent.power(), exponent.power()));
}

HWY_INLINE Doubles decay(Doubles x) { return exp(x); }

template <class Real>
void hide(const bool* mask, int64_t step, int64_t count, Real* scores) {
  const Tag<Real> tag;
  const hn::Rebind<uint8_t, Tag<Real>> bytes;
  const hn::RebindToUnsigned<Tag<Real>> words;
  int64_t index = 0;
  for (; step == 1 && index + kLanes<Real> <= count; index += kLanes<Real>) {
    const auto flags =
        hn::PromoteTo(words, hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(mask) + index));
    const auto is_seen = hn::RebindMask(tag, hn::Eq(flags, hn::Zero(words)));
    store(hn::IfThenElse(is_seen, load(tag, scores + index), hn::Set(tag, kHidden<Real>)), tag,
          scores + index);
  }
  for (; index < count; ++index) {
    scores[index] = mask[index * step] ? kHidden<Real> : scores[index];
  }
}

/// It first fills the last vector with hidden scores.
template <class Real>
HWY_INLINE Real raised_peak(Real* scores, int64_t count, int64_t padded_count, Real peak) {
  const Tag<Real> tag;
  if (count < padded_count) {
    const int64_t last = padded_count - kLanes<Real>;
    store(padded(load(tag, scores + last), hn::Set(tag, kHidden<Real>), Part{count - last}), tag,
          scores + last);
  }
  const auto larger = [](auto x, auto y) OPDOCK_VECTOR_BODY { return hn::Max(y, x); };
  const auto score = [&](int64_t index, auto /*extent*/)
                         OPDOCK_VECTOR_BODY { return load(tag, scores + index); };
  return hn::ReduceMax(tag, fold_vectors<Real>(0, padded_count, hn::Set(tag, peak), larger, score));
}

/// The rows go through each pass together, so that one's latency hides behind the next.
template <class Real>
void weigh(Rows<Real> scores, int64_t rows, int64_t count, const Tally<Real>& running) {
  const Tag<Real> tag;
  const Tally<Real> tally = running;
  const int64_t padded_count = hwy::RoundUpTo(count, kLanes<Real>);
  std::array<Real, ScoreLoops<Real>::kMostRows> factors;
  for (int64_t row = 0; row < rows; ++row) {
    const Real peak = raised_peak(scores.from(row, 0).data, count, padded_count, tally.peaks[row]);
    factors[row] = std::exchange(tally.peaks[row], peak) - peak;
  }
  for_vectors<Real>(0, rows, [&](int64_t row, auto extent) OPDOCK_VECTOR_BODY {
    store(decay(load(tag, &factors[row], extent)), tag, &factors[row]);
  });
  for (int64_t row = 0; row < rows; ++row) {
    Real* weights = scores.from(row, 0).data;
    const auto peak = hn::Set(tag, tally.peaks[row]);
    auto sum = hn::Zero(tag);
    HWY_UNROLL(2)
    for (int64_t index = 0; index < padded_count; index += kLanes<Real>) {
      const auto weight = decay(hn::Sub(load(tag, weights + index), peak));
      store(weight, tag, weights + index);
      sum = hn::Add(sum, weight);
    }
    tally.sums[row] = (tally.sums[row] * factors[row]) + hn::ReduceSum(tag, sum);
    Real* totals = tally.totals.from(row, 0).data;
    for (int64_t index = 0; index < tally.totals.stride; index += kLanes<Real>) {
      store(hn::Mul(load(tag, totals + index), hn::Set(tag, factors[row])), tag, totals + index);
    }
  }
}

template <class Real>
void drop(const uint8_t* bits, int64_t step, Interval positions, Real* weights) {
  const Tag<Real> tag;
  // A copy with room to read a word from any of its bytes.
  std::array<uint8_t, (ScoreLoops<Real>::kMostKeys / 8) + sizeof(uint64_t) + 1> bytes{};
  for (int64_t byte = positions.first / 8; byte * 8 < positions.end(); ++byte) {
    bytes[byte - (positions.first / 8)] = bits[byte * step];
  }
  for_vectors<Real>(0, positions.count, [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
    const int64_t bit = (positions.first % 8) + index;
    uint64_t word = 0;
    std::memcpy(&word, &bytes[bit / 8], sizeof(word));
    word >>= bit % 8;
    const auto is_kept = hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&word));
    store(hn::IfThenElseZero(is_kept, load(tag, weights + index, extent)), tag, weights + index,
          extent);
  });
}

bool trim(const bool* mask, Interval& keys) {
  const auto* row = reinterpret_cast<const uint8_t*>(mask);
  const auto* first = static_cast<const uint8_t*>(std::memchr(row + keys.first, 0, keys.count));
  if (first == nullptr) {
    keys.count = 0;
    return false;
  }
  const auto* last = static_cast<const uint8_t*>(memrchr(row + keys.first, 0, keys.count));
  keys = {first - row, last + 1 - first};
  const Tag<uint8_t> tag;
  const auto either = [](auto x, auto y) OPDOCK_VECTOR_BODY { return hn::Or(x, y); };
  const auto flags = [&](int64_t index, auto extent)
                         OPDOCK_VECTOR_BODY { return load(tag, first + index, extent); };
  return !hn::AllBits0(tag, fold_vectors<uint8_t>(0, keys.count, hn::Zero(tag), either, flags));
}

template <class Real>
bool are_finite(const Real* vectors, int64_t count) {
  const Tag<Real> tag;
  // Zero, or else NaN.
  const auto residue = [&](int64_t index, auto /*extent*/) OPDOCK_VECTOR_BODY {
    return hn::Sub(load(tag, vectors + index), load(tag, vectors + index));
  };
  return hn::AllFalse(tag, hn::IsNaN(fold_vectors<Real>(0, count, hn::Zero(tag), Plus(), residue)));
}

template <class Real>
ScoreLoops<Real> find_loops() {
  return {hide<Real>, weigh<Real>, drop<Real>, trim, are_finite<Real>};
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

template <class Real>
ScoreLoops<Real> find_score_loops() {
  HWY_EXPORT_T(Table, find_loops<Real>);
  return HWY_DYNAMIC_DISPATCH_T(Table)();
}

template ScoreLoops<float> find_score_loops();
template ScoreLoops<double> find_score_loops();

}  // namespace opdock::cpu
#endif
