#include "plugins/cpu/normalization/layer_norm_loops.hpp"

#include "plugins/cpu/elements.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/normalization/layer_norm_loops.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

/// The sum of `term(x)` over the elements x of a row of any length.
template <class T, class Term, class Real = Widened<T>>
HWY_INLINE Real sum_over(const T* row, int64_t length, const Term& term) {
  double total = 0;
  for (int64_t first = 0; first < length; first += kLongestSum) {
    const auto value = [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
      return term(load_widened(row + first + index, extent));
    };
    total +=
        hn::ReduceSum(Tag<Real>(), sum_vectors<Real>(std::min(kLongestSum, length - first), value));
  }
  return static_cast<Real>(total);
}

/// The mean is `centre + offset`, which is more exact than one number can be. That matters when the
/// spread is small beside the mean.
template <class Real>
struct Moments {
  Real centre;
  Real offset;
  Real inverse_deviation;
};

template <class T, class Real>
HWY_INLINE void write_row(const LayerNormRows& rows, int64_t row, Moments<Real> moments) {
  const Tag<Real> tag;
  const T* input = static_cast<const T*>(rows.input) + (row * rows.length);
  T* output = static_cast<T*>(rows.output) + (row * rows.length);
  const auto* weight = static_cast<const T*>(rows.weight);
  const auto* bias = static_cast<const T*>(rows.bias);
  const auto centre = hn::Set(tag, moments.centre);
  const auto scale = hn::Set(tag, moments.inverse_deviation);
  const auto shift = hn::Set(tag, moments.offset * moments.inverse_deviation);
  const auto plain = [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
    return hn::MulSub(hn::Sub(load_widened(input + index, extent), centre), scale, shift);
  };
  if (weight != nullptr && bias != nullptr) {
    for_vectors<Real>(0, rows.length, [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
      store_narrowed(hn::MulAdd(plain(index, extent), load_widened(weight + index, extent),
                                load_widened(bias + index, extent)),
                     output + index, extent);
    });
    return;
  }
  for_vectors<Real>(0, rows.length, [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
    auto value = plain(index, extent);
    if (weight != nullptr) {
      value = hn::Mul(value, load_widened(weight + index, extent));
    } else if (bias != nullptr) {
      value = hn::Add(value, load_widened(bias + index, extent));
    }
    store_narrowed(value, output + index, extent);
  });
}

/// Given a centre near the mean, the squares about it do not cancel.
template <class T, class Real>
HWY_INLINE Moments<Real> moments_about(Real centre, const T* row, int64_t length, Real epsilon) {
  const Tag<Real> tag;
  const auto count = static_cast<Real>(length);
  const auto centres = hn::Set(tag, centre);
  const auto deviation = [&](Vector<Real> x) OPDOCK_VECTOR_BODY { return hn::Sub(x, centres); };
  const auto square = [&](Vector<Real> x)
                          OPDOCK_VECTOR_BODY { return hn::Mul(deviation(x), deviation(x)); };
  Real offset = 0;
  Real variance = sum_over(row, length, square) / count;
  // Unless the centre dwarfs the spread, its rounding is below that of the results.
  if (centre * centre > 4 * variance) {
    offset = sum_over(row, length, deviation) / count;
    variance = std::max<Real>(variance - (offset * offset), 0);
  }
  return {centre, offset, 1 / std::sqrt(variance + epsilon)};
}

/// Short rows go through each pass in groups, so that one's latency hides behind the next.
template <class T, class Real = Widened<T>>
void normalize_rows(const LayerNormRows& rows, int64_t first, int64_t last) {
  constexpr int64_t kMostRows = 8;
  const int64_t length = rows.length;
  const int64_t group = length <= 256 ? kMostRows : (length <= 1024 ? 2 : 1);
  const auto itself = [](Vector<Real> x) OPDOCK_VECTOR_BODY { return x; };
  std::array<Moments<Real>, kMostRows> moments;
  for (; first < last; first += group) {
    const int64_t count = std::min(group, last - first);
    const T* input = static_cast<const T*>(rows.input) + (first * length);
    for (int64_t row = 0; row < count; ++row) {
      moments[row].centre =
          sum_over(input + (row * length), length, itself) / static_cast<Real>(length);
    }
    for (int64_t row = 0; row < count; ++row) {
      moments[row] = moments_about(moments[row].centre, input + (row * length), length,
                                   static_cast<Real>(rows.epsilon));
    }
    for (int64_t row = 0; row < count; ++row) {
      write_row<T>(rows, first + row, moments[row]);
    }
  }
}

LayerNormLoop find_loop(DType dtype) {
  return visit_floats(dtype, []<class T>() -> LayerNormLoop { return normalize_rows<T>; });
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(find_loop);

LayerNormLoop find_layer_norm_loop(DType dtype) { return HWY_DYNAMIC_DISPATCH(find_loop)(dtype); }

}  // namespace opdock::cpu
#endif
