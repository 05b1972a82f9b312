#include "plugins/cpu/normalization/softmax_loops.hpp"

#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/ranges.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/normalization/softmax_loops.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/elementary-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

// A peak may miss a NaN, which then spreads through the sum. A peak is never -inf, so logits of
// -inf always weigh 0, and a row of nothing else gives 0 / 0.

static_assert(SoftmaxLoops::kLongestRow <= kLongestSum);

struct Larger {
  template <class V>
  HWY_INLINE V operator()(V x, V y) const {
    return hn::Max(x, y);
  }
};

template <class T, class Real = Widened<T>>
HWY_INLINE Real peak_of(const T* logits, int64_t length) {
  const Tag<Real> tag;
  const auto lowest = hn::Set(tag, std::numeric_limits<Real>::lowest());
  const auto logit = [&](int64_t index, auto extent)
                         OPDOCK_VECTOR_BODY { return load_widened(logits + index, extent); };
  return hn::ReduceMax(tag, fold_vectors<Real>(0, length, lowest, Larger(), logit));
}

template <class T, class Extent, class V>
HWY_INLINE V weight_of(const T* logits, Extent extent, V peak) {
  return exp(hn::Sub(padded(load_widened(logits, extent), peak, extent), peak));
}

/// Stores the weights in whole vectors, and gives their sum.
template <class T, class Real>
HWY_INLINE Real store_weights(const T* logits, int64_t length, Real peak, Real* weights) {
  const Tag<Real> tag;
  const auto peaks = hn::Set(tag, peak);
  const auto weight = [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
    const auto value = weight_of(logits + index, extent, peaks);
    store(value, tag, weights + index);
    return value;
  };
  return hn::ReduceSum(tag, sum_vectors<Real>(length, weight));
}

/// Short rows go through each pass in groups, so that one's latency hides behind the next.
template <class T, class Real = Widened<T>>
void softmax_rows(const void* input, void* output, int64_t count, int64_t length) {
  constexpr int64_t kMostRows = 16;
  const Tag<Real> tag;
  const int64_t pitch = divide_up(length, kLanes<Real>) * kLanes<Real>;
  const int64_t group = pitch <= 128 ? kMostRows : (pitch <= 512 ? 4 : 1);
  alignas(64) std::array<Real, SoftmaxLoops::kLongestRow> weights;
  std::array<Real, kMostRows> peaks;
  std::array<Real, kMostRows> factors;
  for (int64_t first = 0; first < count; first += group) {
    const int64_t rows = std::min(group, count - first);
    const T* logits = static_cast<const T*>(input) + (first * length);
    for (int64_t row = 0; row < rows; ++row) {
      peaks[row] = peak_of(logits + (row * length), length);
    }
    for (int64_t row = 0; row < rows; ++row) {
      factors[row] =
          1 / store_weights(logits + (row * length), length, peaks[row], &weights[row * pitch]);
    }
    for (int64_t row = 0; row < rows; ++row) {
      const auto factor = hn::Set(tag, factors[row]);
      T* results = static_cast<T*>(output) + ((first + row) * length);
      for_vectors<Real>(0, length, [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
        store_narrowed(hn::Mul(load(tag, &weights[(row * pitch) + index]), factor), results + index,
                       extent);
      });
    }
  }
}

/// Calls `body(column, extent, first, last)` for each vector of columns and each few rows, which
/// start at the offsets in [first, last).
template <class Real, class Body>
HWY_INLINE void sweep(int64_t width, int64_t length, int64_t stride, const Body& body) {
  constexpr int64_t kRows = 4;
  for (int64_t row = 0; row < length; row += kRows) {
    const int64_t first = row * stride;
    const int64_t last = std::min(length, row + kRows) * stride;
    for_vectors<Real>(0, width, [&](int64_t column, auto extent) OPDOCK_VECTOR_BODY {
      body(column, extent, first + column, last + column);
    });
  }
}

template <class T, class Real = Widened<T>>
void softmax_columns(const void* input, void* output, int64_t width, int64_t length,
                     int64_t stride) {
  // A half would round each weight twice, so there it is computed again.
  constexpr bool kKeepsWeights = std::is_same_v<T, Real>;
  const Tag<Real> tag;
  const auto* logits = static_cast<const T*>(input);
  auto* results = static_cast<T*>(output);
  alignas(64) std::array<Real, SoftmaxLoops::kWidestStrip> peaks;
  alignas(64) std::array<Real, SoftmaxLoops::kWidestStrip> sums;
  alignas(64) std::array<Real, SoftmaxLoops::kWidestStrip> lost;
  for (int64_t column = 0; column < width; column += kLanes<Real>) {
    store(hn::Set(tag, std::numeric_limits<Real>::lowest()), tag, &peaks[column]);
    store(hn::Zero(tag), tag, &sums[column]);
    store(hn::Zero(tag), tag, &lost[column]);
  }
  sweep<Real>(width, length, stride,
              [&](int64_t column, auto extent, int64_t index, int64_t last) OPDOCK_VECTOR_BODY {
                auto peak = load(tag, &peaks[column]);
                for (; index < last; index += stride) {
                  peak = hn::Max(load_widened(logits + index, extent), peak);
                }
                store(peak, tag, &peaks[column]);
              });
  sweep<Real>(width, length, stride,
              [&](int64_t column, auto extent, int64_t index, int64_t last) OPDOCK_VECTOR_BODY {
                auto sum = hn::Zero(tag);
                for (; index < last; index += stride) {
                  const auto weight = weight_of(logits + index, extent, load(tag, &peaks[column]));
                  sum = hn::Add(sum, weight);
                  if constexpr (kKeepsWeights) {
                    store(weight, tag, results + index, extent);
                  }
                }
                auto error = load(tag, &lost[column]);
                store(add_compensated(load(tag, &sums[column]), sum, error), tag, &sums[column]);
                store(error, tag, &lost[column]);
              });
  sweep<Real>(width, length, stride,
              [&](int64_t column, auto extent, int64_t index, int64_t last) OPDOCK_VECTOR_BODY {
                const auto factor = hn::Div(hn::Set(tag, 1), load(tag, &sums[column]));
                for (; index < last; index += stride) {
                  const auto weight =
                      kKeepsWeights ? load_widened(results + index, extent)
                                    : weight_of(logits + index, extent, load(tag, &peaks[column]));
                  store_narrowed(hn::Mul(weight, factor), results + index, extent);
                }
              });
}

template <class T, class Real = Widened<T>>
Mass weigh(const void* input, int64_t length) {
  const Tag<Real> tag;
  const auto* logits = static_cast<const T*>(input);
  const Real peak = peak_of(logits, length);
  const auto weight = [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
    return weight_of(logits + index, extent, hn::Set(tag, peak));
  };
  return {peak, hn::ReduceSum(tag, sum_vectors<Real>(length, weight))};
}

template <class T, class Real = Widened<T>>
void normalize(const void* input, void* output, int64_t length, Mass whole) {
  const auto peak = hn::Set(Tag<Real>(), static_cast<Real>(whole.peak));
  const auto factor = hn::Set(Tag<Real>(), static_cast<Real>(1 / whole.sum));
  for_vectors<Real>(0, length, [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
    const auto weight = weight_of(static_cast<const T*>(input) + index, extent, peak);
    store_narrowed(hn::Mul(weight, factor), static_cast<T*>(output) + index, extent);
  });
}

SoftmaxLoops find_loops(DType dtype) {
  return visit_floats(dtype, []<class T>() {
    return SoftmaxLoops{softmax_rows<T>, softmax_columns<T>, weigh<T>, normalize<T>};
  });
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(find_loops);

SoftmaxLoops find_softmax_loops(DType dtype) { return HWY_DYNAMIC_DISPATCH(find_loops)(dtype); }

}  // namespace opdock::cpu
#endif
