// Loads, stores and tails for code that Highway compiles once for each instruction set.
#if defined(OPDOCK_CPU_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_CPU_VECTORS_INL
#undef OPDOCK_CPU_VECTORS_INL
#else
#define OPDOCK_CPU_VECTORS_INL
#endif

#include <hwy/highway.h>

#include "plugins/cpu/elements.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
template <class T>
inline constexpr int64_t kLanes = hn::MaxLanes(Tag<T>());

/// How much of a vector lies within an array: all of it, or the first `count` lanes.
struct Whole {};
struct Part {
  int64_t count;
};

template <class D>
HWY_INLINE hn::Vec<D> load(D tag, const hn::TFromD<D>* source, Whole /*extent*/ = {}) {
  return hn::LoadU(tag, source);
}

template <class D>
HWY_INLINE void store(hn::Vec<D> value, D tag, hn::TFromD<D>* target, Whole /*extent*/ = {}) {
  hn::StoreU(value, tag, target);
}

// The partial forms are long for narrow lanes, so every loop shares one copy of each.
template <class D>
HWY_NOINLINE hn::Vec<D> load_narrow_part(const hn::TFromD<D>* source, int64_t count) {
  return hn::LoadN(D(), source, count);
}

template <class D>
HWY_NOINLINE void store_narrow_part(hn::Vec<D> value, hn::TFromD<D>* target, int64_t count) {
  hn::StoreN(value, D(), target, count);
}

/// The lanes past the part are zero.
template <class D>
HWY_INLINE hn::Vec<D> load(D tag, const hn::TFromD<D>* source, Part part) {
  if constexpr (sizeof(*source) >= 4) {
    return hn::LoadN(tag, source, part.count);
  } else {
    return load_narrow_part<D>(source, part.count);
  }
}

template <class D>
HWY_INLINE void store(hn::Vec<D> value, D tag, hn::TFromD<D>* target, Part part) {
  if constexpr (sizeof(*target) >= 4) {
    hn::StoreN(value, tag, target, part.count);
  } else {
    store_narrow_part<D>(value, target, part.count);
  }
}

/// Replaces the lanes past the extent with `filler`.
template <class V>
HWY_INLINE V padded(V value, V /*filler*/, Whole /*extent*/) {
  return value;
}

template <class V>
HWY_INLINE V padded(V value, V filler, Part part) {
  return hn::IfThenElse(hn::FirstN(hn::DFromV<V>(), part.count), value, filler);
}

/// Halves as floats.
template <class V>
HWY_INLINE auto widen(V halves) {
  const hn::Rebind<float, hn::DFromV<V>> tag;
  const auto value = hn::PromoteTo(tag, halves);
  if constexpr (HWY_TARGET == HWY_SSE2 && std::is_same_v<hn::TFromV<V>, hwy::float16_t>) {
    // Without F16C, Highway reads the exponent of infinity and NaN as that of 65536.
    const auto is_special = hn::Ge(hn::Abs(value), hn::Set(tag, 65536));
    return hn::Or(value, hn::IfThenElseZero(is_special, hn::Inf(tag)));
  } else {
    return value;
  }
}

/// Loads elements as the lanes in which their arithmetic is done: halves become floats.
template <class T, class Extent>
HWY_INLINE Vector<Widened<T>> load_widened(const T* source, Extent extent) {
  if constexpr (std::is_same_v<T, Widened<T>>) {
    return load(Tag<T>(), source, extent);
  } else {
    return widen(load(hn::Rebind<T, Tag<float>>(), source, extent));
  }
}

template <class T, class Extent>
HWY_INLINE void store_narrowed(Vector<Widened<T>> value, T* target, Extent extent) {
  const hn::Rebind<T, Tag<Widened<T>>> tag;
  if constexpr (std::is_same_v<T, Widened<T>>) {
    store(value, tag, target, extent);
  } else {
    store(hn::DemoteTo(tag, value), tag, target, extent);
  }
}

/// Marks a lambda that is the body of a vector loop.
#undef OPDOCK_VECTOR_BODY
#define OPDOCK_VECTOR_BODY HWY_ATTR __attribute__((always_inline))

/// Calls `body(index, extent)` for each vector of T in [first, last).
template <class T, class Body>
HWY_INLINE void for_vectors(int64_t first, int64_t last, const Body& body) {
  int64_t index = first;
  for (; index + kLanes<T> <= last; index += kLanes<T>) {
    body(index, Whole());
  }
  if (index < last) {
    body(index, Part{last - index});
  }
}

/// Combines the vectors `value(index, extent)` of [first, last), in four independent chains.
template <class T, class Combine, class Value>
HWY_INLINE Vector<T> fold_vectors(int64_t first, int64_t last, Vector<T> identity,
                                  const Combine& combine, const Value& value) {
  constexpr int64_t kStep = kLanes<T>;
  Vector<T> result = identity;
  int64_t index = first;
  if (last - first >= 4 * kStep) {
    Vector<T> second = identity;
    Vector<T> third = identity;
    Vector<T> fourth = identity;
    for (; index + (4 * kStep) <= last; index += 4 * kStep) {
      result = combine(result, value(index, Whole()));
      second = combine(second, value(index + kStep, Whole()));
      third = combine(third, value(index + (2 * kStep), Whole()));
      fourth = combine(fourth, value(index + (3 * kStep), Whole()));
    }
    result = combine(combine(result, second), combine(third, fourth));
  }
  for_vectors<T>(index, last, [&](int64_t rest, auto extent) OPDOCK_VECTOR_BODY {
    result = combine(result, padded(value(rest, extent), identity, extent));
  });
  return result;
}

struct Plus {
  template <class V>
  HWY_INLINE V operator()(V left, V right) const {
    return hn::Add(left, right);
  }
};

/// The lane-wise sum of `value(index, extent)` below `count`. It adds in two levels, which keeps
/// the error to a few ULP for up to `kLongestSum` elements.
inline constexpr int64_t kLongestSum = 16384;
template <class T, class Value>
HWY_INLINE Vector<T> sum_vectors(int64_t count, const Value& value) {
  constexpr int64_t kBlock = 64 * kLanes<T>;
  const auto zero = hn::Zero(Tag<T>());
  auto total = zero;
  for (int64_t first = 0; first < count; first += kBlock) {
    const int64_t last = std::min(count, first + kBlock);
    total = hn::Add(total, fold_vectors<T>(first, last, zero, Plus(), value));
  }
  return total;
}

/// One step of Kahan's summation. `lost` carries what rounding dropped, and starts as zero.
template <class V>
HWY_INLINE V add_compensated(V total, V more, V& lost) {
  const V term = hn::Add(more, lost);
  const V sum = hn::Add(total, term);
  lost = hn::Sub(term, hn::Sub(sum, total));
  return sum;
}

/// NaN in the lanes where either operand is, and `result` elsewhere.
template <class V>
HWY_INLINE V keeping_nan(V result, V left, V right) {
  if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
    return hn::Or(result, hn::VecFromMask(hn::DFromV<V>(), hn::IsEitherNaN(left, right)));
  } else {
    return result;
  }
}

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
