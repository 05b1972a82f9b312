#include "plugins/cpu/attention/element_loops.hpp"

#include <array>

#include "plugins/cpu/elements.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/attention/element_loops.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/linear/unrolling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

/// The sums that a product keeps in registers.
constexpr int kSums = HWY_TARGET <= HWY_AVX3 ? 16 : 8;

template <class T>
HWY_INLINE const T* elements(const std::byte* start) {
  return reinterpret_cast<const T*>(start);
}

template <class T, class Extent>
HWY_INLINE auto load_real(const T* source, Extent extent) {
  if constexpr (std::is_same_v<T, int8_t>) {
    const auto bytes = load(hn::Rebind<T, Tag<float>>(), source, extent);
    return hn::ConvertTo(Tag<float>(), hn::PromoteTo(Tag<int32_t>(), bytes));
  } else {
    return load_widened(source, extent);
  }
}

/// How many tokens ahead of their use they are fetched. 8 KiB under way hide the memory's latency.
template <class T, class Real>
HWY_INLINE int64_t fetch_distance(const Tokens& tokens) {
  const int64_t bytes = std::max<int64_t>(tokens.features, 1) * sizeof(T);
  return std::clamp<int64_t>((8 << 10) / bytes, 4, Tokens::kSpare - kLanes<Real>);
}

template <class T>
HWY_INLINE void fetch_token(const std::byte* start, int64_t features) {
  for (int64_t byte = 0; byte < features * int64_t{sizeof(T)}; byte += 64) {
    __builtin_prefetch(start + byte);
  }
}

template <class Real, class T>
void load_tokens(const Tokens& listed, Real factor, Rows<Real> target) {
  const Tag<Real> tag;
  const Tokens tokens = listed;
  for (int64_t token = 0; token < tokens.count; ++token) {
    const T* source = elements<T>(tokens.starts[token]);
    Real* row = target.from(token, 0).data;
    if (tokens.step == 1) {
      for_vectors<Real>(0, tokens.features, [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
        store(hn::Mul(load_real(source + index, extent), hn::Set(tag, factor)), tag, row + index,
              extent);
      });
    } else {
      for (int64_t index = 0; index < tokens.features; ++index) {
        row[index] = convert<Real>(source[index * tokens.step]) * factor;
      }
    }
  }
}

template <class Real, class T>
void add_row(const std::byte* start, int64_t step, int64_t count, Real* target) {
  const Tag<Real> tag;
  const T* source = elements<T>(start);
  if (step == 1) {
    for_vectors<Real>(0, count, [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
      store(hn::Add(load(tag, target + index, extent), load_real(source + index, extent)), tag,
            target + index, extent);
    });
  } else {
    for (int64_t index = 0; index < count; ++index) {
      target[index] += convert<Real>(source[index * step]);
    }
  }
}

template <class Real, class T>
void store_row(const Real* source, int64_t count, Real divisor, std::byte* target) {
  const Tag<Real> tag;
  for_vectors<Real>(0, count, [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
    store_narrowed(hn::Div(load(tag, source + index, extent), hn::Set(tag, divisor)),
                   reinterpret_cast<T*>(target) + index, extent);
  });
}

/// Lane i is the sum of the lanes of vector i. There are as many vectors as lanes.
template <int kCount, class V>
HWY_INLINE V sum_each(const V* vectors) {
  if constexpr (kCount == 1) {
    return *vectors;
  } else {
    const hn::DFromV<V> tag;
    const V low = sum_each<kCount / 2>(vectors);
    const V high = sum_each<kCount / 2>(vectors + (kCount / 2));
    return hn::Add(hn::ConcatEven(tag, high, low), hn::ConcatOdd(tag, high, low));
  }
}

template <int kRows, class Real, class T>
HWY_NOINLINE void dot_rows(Matrix<Real> queries, Tokens keys, Rows<Real> scores) {
  constexpr int kKeys = std::min<int>({4, kLanes<Real>, kSums / kRows});
  const Tag<Real> tag;
  const int64_t ahead = fetch_distance<T, Real>(keys);
  for (int64_t first = 0; first < keys.count; first += kLanes<Real>) {
    Vector<Real> unreduced[kRows][kLanes<Real>];
    for (int64_t lane = 0; lane < kLanes<Real>; lane += kKeys) {
      const std::byte* const* starts = keys.starts + first + lane;
      Vector<Real> sums[kRows * kKeys];
      unrolled<kRows * kKeys>([&](int each) OPDOCK_VECTOR_BODY { sums[each] = hn::Zero(tag); });
      unrolled<kKeys>(
          [&](int key) OPDOCK_VECTOR_BODY { fetch_token<T>(starts[key + ahead], keys.features); });
      for_vectors<Real>(0, keys.features, [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
        unrolled<kKeys>([&](int key) OPDOCK_VECTOR_BODY {
          const auto features = load_real(elements<T>(starts[key]) + index, extent);
          unrolled<kRows>([&](int row) OPDOCK_VECTOR_BODY {
            auto& sum = sums[(row * kKeys) + key];
            sum = hn::MulAdd(load(tag, queries.from(row, 0).data + index, extent), features, sum);
          });
        });
      });
      unrolled<kRows * kKeys>([&](int each) OPDOCK_VECTOR_BODY {
        unreduced[each / kKeys][lane + (each % kKeys)] = sums[each];
      });
    }
    for (int row = 0; row < kRows; ++row) {
      store(sum_each<kLanes<Real>>(unreduced[row]), tag, scores.from(row, first).data);
    }
  }
}

/// For `kVectors` vectors of features from `column` on.
template <int kRows, int kVectors, class Real, class T, class Extent>
HWY_INLINE void mix_columns(Matrix<Real> weights, Tokens values, Rows<Real> totals, int64_t column,
                            Extent extent) {
  const Tag<Real> tag;
  const int64_t ahead = fetch_distance<T, Real>(values);
  Vector<Real> sums[kRows * kVectors];
  unrolled<kRows * kVectors>([&](int each) OPDOCK_VECTOR_BODY { sums[each] = hn::Zero(tag); });
  for (int64_t token = 0; token < values.count; ++token) {
    fetch_token<T>(values.starts[token + ahead] + (column * sizeof(T)), kVectors * kLanes<Real>);
    const T* source = elements<T>(values.starts[token]) + column;
    unrolled<kVectors>([&](int vector) OPDOCK_VECTOR_BODY {
      const auto features = load_real(source + (vector * kLanes<Real>), extent);
      unrolled<kRows>([&](int row) OPDOCK_VECTOR_BODY {
        auto& sum = sums[(row * kVectors) + vector];
        sum = hn::MulAdd(hn::Set(tag, weights.from(row, 0).data[token]), features, sum);
      });
    });
  }
  unrolled<kRows * kVectors>([&](int each) OPDOCK_VECTOR_BODY {
    Real* total = totals.from(each / kVectors, column + (each % kVectors * kLanes<Real>)).data;
    store(hn::Add(load(tag, total, extent), sums[each]), tag, total, extent);
  });
}

template <int kRows, class Real, class T>
HWY_NOINLINE void mix_rows(Matrix<Real> weights, Tokens values, Rows<Real> totals) {
  int64_t column = 0;
  const auto sweep = [&]<int kVectors>() OPDOCK_VECTOR_BODY {
    for (; column + (kVectors * kLanes<Real>) <= values.features;
         column += kVectors * kLanes<Real>) {
      mix_columns<kRows, kVectors, Real, T>(weights, values, totals, column, Whole());
    }
  };
  constexpr int kWidest = std::min(8, kSums / kRows);
  sweep.template operator()<kWidest>();
  sweep.template operator()<kWidest / 2>();
  for (; column < values.features; column += kLanes<Real>) {
    const Part rest{std::min(kLanes<Real>, values.features - column)};
    mix_columns<kRows, 1, Real, T>(weights, values, totals, column, rest);
  }
}

/// Applies a product to rows in groups of 4, 2 and 1.
template <class Real, auto kFour, auto kTwo, auto kOne>
void by_groups(Matrix<Real> source, int64_t rows, const Tokens& tokens, Rows<Real> target) {
  int64_t row = 0;
  for (const auto& [group, product] : {std::pair(4, kFour), {2, kTwo}, {1, kOne}}) {
    for (; row + group <= rows; row += group) {
      product(source.from(row, 0), tokens, target.from(row, 0));
    }
  }
}

template <class Real, class T>
ElementLoops<Real> loops_of() {
  ElementLoops<Real> loops{
      .load = load_tokens<Real, T>,
      .add = add_row<Real, T>,
      .store = nullptr,
      .dot = by_groups<Real, dot_rows<4, Real, T>, dot_rows<2, Real, T>, dot_rows<1, Real, T>>,
      .mix = by_groups<Real, mix_rows<4, Real, T>, mix_rows<2, Real, T>, mix_rows<1, Real, T>>};
  if constexpr (!std::is_integral_v<T>) {
    loops.store = store_row<Real, T>;
  }
  return loops;
}

template <class Real>
ElementLoops<Real> find_loops(DType dtype) {
  if constexpr (std::is_same_v<Real, double>) {
    return loops_of<double, double>();
  } else {
    return visit_among<float, hwy::float16_t, hwy::bfloat16_t, int8_t>(
        dtype, []<class T>() { return loops_of<float, T>(); });
  }
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

template <class Real>
ElementLoops<Real> find_element_loops(DType dtype) {
  HWY_EXPORT_T(Table, find_loops<Real>);
  return HWY_DYNAMIC_DISPATCH_T(Table)(dtype);
}

template ElementLoops<float> find_element_loops(DType);
template ElementLoops<double> find_element_loops(DType);

}  // namespace opdock::cpu
#endif
