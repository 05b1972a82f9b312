// Makes a `Loop` of a function of vectors.
#if defined(OPDOCK_CPU_LOOP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_CPU_LOOP_INL
#undef OPDOCK_CPU_LOOP_INL
#else
#define OPDOCK_CPU_LOOP_INL
#endif

#include <utility>

#include "plugins/cpu/formula/loop.hpp"
#include "plugins/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {

/// Reads an operand a vector at a time. One that repeats is read from `spare` with a step of 0, so
/// that a single loop serves every mix of operands.
template <class D>
class Reader {
  using T = hn::TFromD<D>;

 public:
  HWY_INLINE Reader(const Operand& operand, void* spare)
      : next_(static_cast<const T*>(operand.data)) {
    if (operand.repeats) {
      using Bits = hn::RebindToUnsigned<D>;
      const auto bits = hwy::BitCastScalar<hn::TFromD<Bits>>(*next_);
      store(hn::BitCast(D(), hn::Set(Bits(), bits)), D(), static_cast<T*>(spare));
      next_ = static_cast<const T*>(spare);
      step_ = 0;
    }
  }

  template <class Extent>
  HWY_INLINE hn::Vec<D> read(Extent extent) {
    return load(D(), std::exchange(next_, next_ + step_), extent);
  }

 private:
  const T* next_;
  int64_t step_ = hn::MaxLanes(D());
};

template <class Function, class D, class... Readers>
HWY_INLINE void write_all(D tag, Target target, int64_t count, Readers... readers) {
  constexpr int64_t kStep = hn::MaxLanes(D());
  const Function function;
  auto* output = static_cast<hn::TFromD<D>*>(target.data);
  if constexpr (sizeof(*output) >= 4 && kStep == kLanes<hn::TFromD<D>>) {
    if (HWY_UNLIKELY(target.bypass_cache && hn::IsAligned(tag, output))) {
      for (; count >= kStep; count -= kStep, output += kStep) {
        hn::Stream(function(readers.read(Whole())...), tag, output);
      }
    }
  }
  for (; count >= 2 * kStep; count -= 2 * kStep, output += 2 * kStep) {
    const auto first = function(readers.read(Whole())...);
    const auto second = function(readers.read(Whole())...);
    store(first, tag, output);
    store(second, tag, output + kStep);
  }
  for (; count > 0; count -= kStep, output += kStep) {
    const Part part{count};
    const auto result = function((count >= kStep ? readers.read(Whole()) : readers.read(part))...);
    if (count >= kStep) {
      store(result, tag, output);
    } else {
      store(result, tag, output, part);
    }
  }
}

template <class Function, class D, class... Readers>
HWY_INLINE void write_compactly(D tag, Target target, int64_t count, Readers... readers) {
  constexpr int64_t kStep = hn::MaxLanes(D());
  auto* output = static_cast<hn::TFromD<D>*>(target.data);
  const bool streams = sizeof(*output) >= 4 && kStep == kLanes<hn::TFromD<D>> &&
                       target.bypass_cache && hn::IsAligned(tag, output);
  for (; count > 0; count -= kStep, output += kStep) {
    const Part part{count};
    const auto result =
        Function()((HWY_LIKELY(count >= kStep) ? readers.read(Whole()) : readers.read(part))...);
    if (HWY_UNLIKELY(count < kStep)) {
      store(result, tag, output, part);
    } else if (streams) {
      hn::Stream(result, tag, output);
    } else {
      store(result, tag, output);
    }
  }
}

/// Tags of equal lane count, at which the widest of `Types` fills a vector.
template <class T, class... Types>
using TagAmong = hn::Rebind<T, Tag<hwy::UnsignedFromSize<std::max({sizeof(Types)...})>>>;

template <bool kIsCompact, class Function, class Out, class... In, size_t... kIndices>
HWY_INLINE void run_vector_loop(const Operand* operands, Target output, int64_t count,
                                std::index_sequence<kIndices...> /*indices*/) {
  std::array<std::array<std::byte, HWY_MAX_BYTES>, sizeof...(In)> spares;
  const TagAmong<Out, Out, In...> tag;
  if constexpr (kIsCompact) {
    write_compactly<Function>(
        tag, output, count,
        Reader<TagAmong<In, Out, In...>>(operands[kIndices], spares[kIndices].data())...);
  } else {
    write_all<Function>(
        tag, output, count,
        Reader<TagAmong<In, Out, In...>>(operands[kIndices], spares[kIndices].data())...);
  }
}

/// `Function` takes a vector of each of `In`, and gives one of `Out`. Bools are uint8_t.
template <class Function, class Out, class... In>
void vector_loop(const Operand* operands, Target output, int64_t count) {
  run_vector_loop<false, Function, Out, In...>(operands, output, count,
                                               std::index_sequence_for<In...>());
}

/// The same with one copy of the function in place of four, for those that are long or rare.
template <class Function, class Out, class... In>
void compact_loop(const Operand* operands, Target output, int64_t count) {
  run_vector_loop<true, Function, Out, In...>(operands, output, count,
                                              std::index_sequence_for<In...>());
}

/// A mask as a vector of bools.
template <class D>
HWY_INLINE auto bools_of(D tag, hn::Mask<D> mask) {
  const hn::Rebind<uint8_t, D> bytes;
  const hn::RebindToSigned<D> integers;
  const auto ones = hn::IfThenElseZero(hn::RebindMask(integers, mask), hn::Set(integers, 1));
  if constexpr (sizeof(hn::TFromD<D>) == 1) {
    return hn::BitCast(bytes, ones);
  } else {
    return hn::TruncateTo(bytes, hn::BitCast(hn::RebindToUnsigned<decltype(tag)>(), ones));
  }
}

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

/// Defines a function of vectors of type V, such as `OPDOCK_VECTOR_FUNCTION(Neg, V x) {...}`.
#undef OPDOCK_VECTOR_FUNCTION
#define OPDOCK_VECTOR_FUNCTION(Name, ...)          \
  struct Name {                                    \
    template <class V>                             \
    HWY_INLINE auto operator()(__VA_ARGS__) const; \
  };                                               \
  template <class V>                               \
  HWY_INLINE auto Name::operator()(__VA_ARGS__) const

#endif
