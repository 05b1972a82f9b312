#include "plugins/cpu/windows/sliding.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/windows/sliding.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/windows/reducers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

/// `add(reducer, value, tap)` takes in one tap, and `finish(vector)` gives what is stored.
template <class Reducer, class T, class Add, class Finish>
HWY_INLINE void slide_with(Slide<T> slide, const Add& add, const Finish& finish) {
  constexpr int kVectors = 4;
  static_assert(kVectors * kLanes<T> <= kSlideGroup);
  const Tag<T> tag;
  for (int64_t first = 0; first < slide.count; first += kVectors * kLanes<T>) {
    Reducer reducers[kVectors];
    unrolled<kVectors>([&](int index) OPDOCK_VECTOR_BODY { reducers[index].reset(); });
    for (size_t tap = 0; tap < slide.taps.size(); ++tap) {
      const T* values = slide.plane + first + slide.taps[tap];
      unrolled<kVectors>([&](int index) OPDOCK_VECTOR_BODY {
        add(reducers[index], hn::LoadU(tag, values + (index * kLanes<T>)), tap);
      });
    }
    unrolled<kVectors>([&](int index) OPDOCK_VECTOR_BODY {
      hn::StoreU(finish(reducers[index].result()), tag,
                 slide.results + first + (index * kLanes<T>));
    });
  }
}

template <class T>
void take_maxima(const Slide<T>& slide) {
  slide_with<LaneMaximum<T>>(
      slide, [](auto& maximum, auto value, size_t) OPDOCK_VECTOR_BODY { maximum.add(value); },
      [](auto value) OPDOCK_VECTOR_BODY { return value; });
}

template <class T>
struct LaneWinner {
  HWY_INLINE void reset() {
    best = hn::Set(Tag<T>(), LaneMaximum<T>::kIdentity);
    winner = hn::Set(Tag<T>(), -1);
  }
  HWY_INLINE void add(Vector<T> value, T tap) {
    const auto loses = hn::Or(hn::Le(value, best), hn::IsNaN(best));
    best = hn::IfThenElse(loses, best, value);
    winner = hn::IfThenElse(loses, winner, hn::Set(Tag<T>(), tap));
  }
  HWY_INLINE Vector<T> result() const { return winner; }

  Vector<T> best;
  Vector<T> winner;
};

template <class T>
void take_winners(const Slide<T>& slide) {
  slide_with<LaneWinner<T>>(
      slide,
      [](auto& winner, auto value, int64_t tap) OPDOCK_VECTOR_BODY { winner.add(value, tap); },
      [](auto tap) OPDOCK_VECTOR_BODY { return tap; });
}

template <class T>
void take_means(const Slide<T>& slide, T divisor) {
  slide_with<LaneSum<T>>(
      slide, [](auto& sum, auto value, size_t) OPDOCK_VECTOR_BODY { sum.add(value); },
      [&](auto sum) OPDOCK_VECTOR_BODY { return hn::Div(sum, hn::Set(Tag<T>(), divisor)); });
}

template <class T>
void take_weighted_sums(const Slide<T>& slide, Matrix<T> weights) {
  slide_with<LaneSum<T>>(
      slide,
      [&](auto& reducer, auto value, size_t tap) OPDOCK_VECTOR_BODY {
        const auto weight = hn::Set(Tag<T>(), *weights.from(tap, 0).data);
        reducer.sum = hn::MulAdd(value, weight, reducer.sum);
      },
      [](auto sum) OPDOCK_VECTOR_BODY { return sum; });
}

template <class T>
void filter_panel(const T* staged, std::span<const int64_t> pixels, std::span<const int64_t> taps,
                  const T* weights, Rows<T> output) {
  constexpr int kSums = 2 * kPixelGroup;
  const Tag<T> tag;
  for (size_t first = 0; first < pixels.size(); first += kPixelGroup) {
    Vector<T> sums[kSums];
    unrolled<kSums>([&](int index) OPDOCK_VECTOR_BODY { sums[index] = hn::Zero(tag); });
    for (size_t tap = 0; tap < taps.size(); ++tap) {
      unrolled<kSums>([&](int index) OPDOCK_VECTOR_BODY {
        const int64_t lane = index % 2 * kLanes<T>;
        const T* values = staged + pixels[first + (index / 2)] + lane;
        sums[index] = hn::MulAdd(hn::LoadU(tag, values + taps[tap]),
                                 hn::LoadU(tag, weights + (tap * 2 * kLanes<T>)+lane), sums[index]);
      });
    }
    unrolled<kSums>([&](int index) OPDOCK_VECTOR_BODY {
      hn::StoreU(sums[index], tag, output.from(first + (index / 2), index % 2 * kLanes<T>).data);
    });
  }
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

template <class T>
void slide_maximum(const Slide<T>& slide) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(take_maxima<T>)(slide);
}

template <class T>
void slide_winners(const Slide<T>& slide) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(take_winners<T>)(slide);
}

template <class T>
void slide_mean(const Slide<T>& slide, T divisor) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(take_means<T>)(slide, divisor);
}

template <class T>
void slide_weights(const Slide<T>& slide, const Matrix<T>& weights) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(take_weighted_sums<T>)(slide, weights);
}

template <class T>
void filter_channels(const T* staged, std::span<const int64_t> pixels,
                     std::span<const int64_t> taps, const T* weights, Rows<T> sums) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(filter_panel<T>)(staged, pixels, taps, weights, sums);
}

template void slide_maximum(const Slide<float>&);
template void slide_maximum(const Slide<double>&);
template void slide_winners(const Slide<float>&);
template void slide_winners(const Slide<double>&);
template void slide_mean(const Slide<float>&, float);
template void slide_mean(const Slide<double>&, double);
template void slide_weights(const Slide<float>&, const Matrix<float>&);
template void slide_weights(const Slide<double>&, const Matrix<double>&);
template void filter_channels(const float*, std::span<const int64_t>, std::span<const int64_t>,
                              const float*, Rows<float>);
template void filter_channels(const double*, std::span<const int64_t>, std::span<const int64_t>,
                              const double*, Rows<double>);

}  // namespace opdock::cpu
#endif
