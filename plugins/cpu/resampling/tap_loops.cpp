#include "plugins/cpu/resampling/tap_loops.hpp"

#include "plugins/cpu/elements.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/resampling/tap_loops.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

/// Taps beyond this many are summed by halves, so that the sum does not drift.
constexpr int64_t kLongestChain = 16;

/// Calls `add_tap(sum, tap)` for each tap of [first, last).
template <class T, class AddTap>
HWY_NOINLINE Vector<T> sum_by_halves(int64_t first, int64_t last, AddTap add_tap) {
  if (last - first > kLongestChain) {
    const int64_t middle = first + ((last - first) / 2);
    return hn::Add(sum_by_halves<T>(first, middle, add_tap),
                   sum_by_halves<T>(middle, last, add_tap));
  }
  auto sum = hn::Zero(Tag<T>());
  for (int64_t tap = first; tap < last; ++tap) {
    sum = add_tap(sum, tap);
  }
  return sum;
}

/// `kTaps` is their number, or 0 if only `taps` knows it.
template <class T, int kTaps, class AddTap>
HWY_INLINE Vector<T> sum_taps(int64_t taps, const AddTap& add_tap) {
  if constexpr (kTaps == 0) {
    return sum_by_halves<T>(0, taps, add_tap);
  } else {
    auto sum = hn::Zero(Tag<T>());
#pragma GCC unroll 4
    for (int tap = 0; tap < kTaps; ++tap) {
      sum = add_tap(sum, tap);
    }
    return sum;
  }
}

template <class Index>
void check_indices(const TapTile& tile) {
  const Tag<Index> tag;
  auto least = hn::Zero(tag);
  auto most = least;
  for (int64_t tap = 0; tap < tile.taps; ++tap) {
    const Index* indices = static_cast<const Index*>(tile.indices) + (tap * tile.tap_step);
    for_vectors<Index>(0, tile.points, [&](int64_t point, auto extent) OPDOCK_VECTOR_BODY {
      const auto values = load(tag, indices + point, extent);
      least = hn::Min(least, values);
      most = hn::Max(most, values);
    });
  }
  const int64_t lowest = hn::ReduceMin(tag, least);
  const int64_t worst = lowest < 0 ? lowest : hn::ReduceMax(tag, most);
  if (worst < 0 || worst >= tile.length) {
    fail(OD_OUT_OF_RANGE, "index ", worst, " is out of range for an axis of size ", tile.length);
  }
}

/// Indices as lanes of T's width.
template <class T, class Index, class Extent>
HWY_INLINE auto load_indices(const Index* indices, Extent extent) {
  const hn::RebindToSigned<Tag<T>> tag;
  const auto values = load(hn::Rebind<Index, Tag<T>>(), indices, extent);
  if constexpr (sizeof(Index) < sizeof(T)) {
    return hn::PromoteTo(tag, values);
  } else {
    return values;
  }
}

/// For slices of one element. A vector holds several points.
template <class T, class Index, int kTaps>
void sum_elements(TapTile tile) {
  const Tag<T> tag;
  const auto* indices = static_cast<const Index*>(tile.indices);
  const auto* weights = static_cast<const T*>(tile.weights);
  const int64_t step = tile.tap_step;
  for (int64_t row = 0; row < tile.rows; ++row) {
    const T* input = static_cast<const T*>(tile.input) + (row * tile.length);
    T* output = static_cast<T*>(tile.output) + (row * tile.output_step);
    for_vectors<T>(0, tile.points, [&](int64_t point, auto extent) OPDOCK_VECTOR_BODY {
      const auto add_tap = [=](Vector<T> sum, int64_t tap) OPDOCK_VECTOR_BODY {
        const int64_t place = (tap * step) + point;
        const auto weight = load(Tag<T>(), weights + place, extent);
        const auto value =
            hn::GatherIndex(Tag<T>(), input, load_indices<T>(indices + place, extent));
        return hn::MulAdd(weight, hn::IfThenZeroElse(hn::Eq(weight, hn::Zero(Tag<T>())), value),
                          sum);
      };
      store(sum_taps<T, kTaps>(tile.taps, add_tap), tag, output + point, extent);
    });
  }
}

/// A vector holds part of one slice.
template <class T, class Index, int kTaps>
void sum_slices(TapTile tile) {
  const Tag<T> tag;
  const int64_t step = tile.tap_step;
  const int64_t inner = tile.inner;
  for (int64_t row = 0; row < tile.rows; ++row) {
    const T* input = static_cast<const T*>(tile.input) + (row * tile.length * inner);
    for (int64_t point = 0; point < tile.points; ++point) {
      const Index* indices = static_cast<const Index*>(tile.indices) + point;
      const T* weights = static_cast<const T*>(tile.weights) + point;
      T* output = static_cast<T*>(tile.output) + (row * tile.output_step) + (point * inner);
      for_vectors<T>(0, inner, [&](int64_t element, auto extent) OPDOCK_VECTOR_BODY {
        const auto add_tap = [=](Vector<T> sum, int64_t tap) OPDOCK_VECTOR_BODY {
          const T weight = weights[tap * step];
          const T* slice = input + (indices[tap * step] * inner);
          return weight == 0 ? sum
                             : hn::MulAdd(hn::Set(Tag<T>(), weight),
                                          load(Tag<T>(), slice + element, extent), sum);
        };
        store(sum_taps<T, kTaps>(tile.taps, add_tap), tag, output + element, extent);
      });
    }
  }
}

template <class T, class Index, int kTaps>
void sum_tile(const TapTile& tile) {
  if constexpr (sizeof(Index) <= sizeof(T)) {
    if (tile.inner == 1) {
      sum_elements<T, Index, kTaps>(tile);
      return;
    }
  }
  sum_slices<T, Index, kTaps>(tile);
}

template <class T, class Index>
void run_tile(const TapTile& tile) {
  check_indices<Index>(tile);
  if constexpr (std::is_same_v<Index, int32_t>) {
    if (tile.taps == 2 || tile.taps == 4) {
      (tile.taps == 2 ? sum_tile<T, Index, 2> : sum_tile<T, Index, 4>)(tile);
      return;
    }
  }
  sum_tile<T, Index, 0>(tile);
}

TapLoop find_loop(DType dtype, DType index_dtype) {
  return visit_among<float, double>(dtype, [&]<class T>() -> TapLoop {
    return index_dtype == int32 ? run_tile<T, int32_t> : run_tile<T, int64_t>;
  });
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(find_loop);

TapLoop find_tap_loop(DType dtype, DType index_dtype) {
  return HWY_DYNAMIC_DISPATCH(find_loop)(dtype, index_dtype);
}

}  // namespace opdock::cpu
#endif
