// Loops over several vectors at a time. It is included once for each target.
#if defined(OPDOCK_CPU_UNROLLING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_CPU_UNROLLING_INL
#undef OPDOCK_CPU_UNROLLING_INL
#else
#define OPDOCK_CPU_UNROLLING_INL
#endif

#include "plugins/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {

/// Calls `body(index)` for each index below `kCount`. Without a loop, arrays stay in registers.
template <int kCount, class Body>
HWY_INLINE void unrolled(const Body& body) {
  if constexpr (kCount > 0) {
    unrolled<kCount - 1>(body);
    body(kCount - 1);
  }
}

/// Loads and stores `kCount` whole vectors.
template <int kCount>
struct WholeVectors {
  static constexpr int kVectors = kCount;

  template <class T>
  HWY_INLINE Vector<T> load(const T* source) const {
    return hn::LoadU(Tag<T>(), source);
  }
  template <class T>
  HWY_INLINE void store(Vector<T> value, T* target) const {
    hn::StoreU(value, Tag<T>(), target);
  }
};

/// Loads and stores the first lanes of one vector. The others are loaded as zeros.
struct PartialVector {
  static constexpr int kVectors = 1;

  template <class T>
  HWY_INLINE Vector<T> load(const T* source) const {
    return hn::LoadN(Tag<T>(), source, lanes);
  }
  template <class T>
  HWY_INLINE void store(Vector<T> value, T* target) const {
    hn::StoreN(value, Tag<T>(), target, lanes);
  }

  int64_t lanes;
};

/// Covers [0, count) with calls of `body(first, access)`, `kGroup` vectors at a time where it can.
template <class T, int kGroup = 1, class Body>
HWY_INLINE void for_vector_groups(int64_t count, const Body& body) {
  int64_t first = 0;
  if constexpr (kGroup > 1) {
    for (; first + (kGroup * kLanes<T>) <= count; first += kGroup * kLanes<T>) {
      body(first, WholeVectors<kGroup>());
    }
  }
  for (; first + kLanes<T> <= count; first += kLanes<T>) {
    body(first, WholeVectors<1>());
  }
  if (first < count) {
    body(first, PartialVector{count - first});
  }
}

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
