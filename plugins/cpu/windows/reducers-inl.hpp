// The maximum and the sum of vectors, lane by lane. It is included once for each target.
#if defined(OPDOCK_WINDOWS_REDUCERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_WINDOWS_REDUCERS_INL
#undef OPDOCK_WINDOWS_REDUCERS_INL
#else
#define OPDOCK_WINDOWS_REDUCERS_INL
#endif

#include <limits>

#include "plugins/cpu/linear/unrolling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {

/// The hardware's maximum drops NaN, so that is watched for apart from it.
template <class T>
struct LaneMaximum {
  static constexpr T kIdentity = -std::numeric_limits<T>::infinity();

  HWY_INLINE void reset() {
    best = hn::Set(Tag<T>(), kIdentity);
    met_nan = hn::MaskFalse(Tag<T>());
  }
  HWY_INLINE void add(Vector<T> value) {
    best = hn::Max(value, best);
    met_nan = hn::Or(met_nan, hn::IsNaN(value));
  }
  HWY_INLINE Vector<T> result() const { return hn::IfThenElse(met_nan, hn::NaN(Tag<T>()), best); }

  Vector<T> best;
  hn::Mask<Tag<T>> met_nan;
};

template <class T>
struct LaneSum {
  static constexpr T kIdentity = 0;

  HWY_INLINE void reset() { sum = hn::Zero(Tag<T>()); }
  HWY_INLINE void add(Vector<T> value) { sum = hn::Add(sum, value); }
  HWY_INLINE Vector<T> result() const { return sum; }

  Vector<T> sum;
};

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
