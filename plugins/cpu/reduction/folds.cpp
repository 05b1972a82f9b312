#include "plugins/cpu/reduction/folds.hpp"

#include <numeric>

#include "plugins/cpu/elements.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/reduction/folds.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

static_assert(2 * kMostFoldedColumns <= kLongestSum, "a complex column is two terms");

template <class T>
struct Sum : Plus {
  using Lane = T;

  static HWY_INLINE T of_row(const T* row, int64_t count) {
    return hn::ReduceSum(Tag<T>(), of_lanes(row, count));
  }

  static HWY_INLINE Vector<T> of_lanes(const T* row, int64_t count) {
    return sum_vectors<T>(count, [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
      return load(Tag<T>(), row + index, extent);
    });
  }

  static HWY_INLINE Vector<T> absorb(Vector<T> total, Vector<T> more, Vector<T>& lost) {
    if constexpr (std::is_floating_point_v<T>) {
      const auto sum = add_compensated(total, more, lost);
      // The error of an infinite sum is NaN.
      lost = hn::IfThenElseZero(hn::IsFinite(lost), lost);
      return sum;
    } else {
      return hn::Add(total, more);
    }
  }
};

template <class T>
struct Product {
  using Lane = T;

  HWY_INLINE Vector<T> operator()(Vector<T> x, Vector<T> y) const { return hn::Mul(x, y); }

  static HWY_INLINE T of_row(const T* row, int64_t count) {
    const Tag<T> tag;
    std::array<T, kLanes<T>> lanes;
    store(fold_vectors<T>(0, count, hn::Set(tag, 1), Product(),
                          [&](int64_t index, auto extent)
                              OPDOCK_VECTOR_BODY { return load(tag, row + index, extent); }),
          tag, lanes.data());
    // Narrow unsigned integers would otherwise be multiplied as signed ones, which may overflow.
    return static_cast<T>(
        std::accumulate(lanes.begin(), lanes.end(), decltype(T{} * 1U){1}, std::multiplies()));
  }

  static HWY_INLINE Vector<T> absorb(Vector<T> total, Vector<T> more, Vector<T>& /*unused*/) {
    return hn::Mul(total, more);
  }
};

template <class T, bool kLargest>
struct Extreme {
  using Lane = T;

  HWY_INLINE Vector<T> operator()(Vector<T> x, Vector<T> y) const {
    return keeping_nan(kLargest ? hn::Max(x, y) : hn::Min(x, y), x, y);
  }

  static HWY_INLINE T of_row(const T* row, int64_t count) {
    const Tag<T> tag;
    const auto lanes = fold_vectors<T>(0, count, hn::Set(tag, row[0]), Extreme(),
                                       [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
                                         return load(tag, row + index, extent);
                                       });
    if constexpr (std::is_floating_point_v<T>) {
      if (!hn::AllFalse(tag, hn::IsNaN(lanes))) {
        return std::numeric_limits<T>::quiet_NaN();
      }
    }
    return kLargest ? hn::ReduceMax(tag, lanes) : hn::ReduceMin(tag, lanes);
  }

  static HWY_INLINE Vector<T> absorb(Vector<T> total, Vector<T> more, Vector<T>& former) {
    former = total;
    return Extreme()(total, more);
  }
};

template <class T>
HWY_INLINE const T* row_of(const Block& block, int64_t row) {
  return reinterpret_cast<const T*>(block.data + (row * block.row_bytes));
}

template <class Operation, class T = Operation::Lane>
void fold_each_row(const Block& block, void* results) {
  for (int64_t row = 0; row < block.rows; ++row) {
    static_cast<T*>(results)[row] = Operation::of_row(row_of<T>(block, row), block.columns);
  }
}

template <class T>
void sum_each_complex_row(const Block& block, void* results) {
  const Tag<T> tag;
  for (int64_t row = 0; row < block.rows; ++row) {
    const auto lanes = Sum<T>::of_lanes(row_of<T>(block, row), 2 * block.columns);
    static_cast<std::complex<T>*>(results)[row] = {
        hn::ReduceSum(tag, hn::OddEven(hn::Zero(tag), lanes)),
        hn::ReduceSum(tag, hn::OddEven(lanes, hn::Zero(tag)))};
  }
}

void sum_wide_squares_of_each_row(const Block& block, void* results) {
  const Tag<double> wide;
  const hn::Rebind<float, Tag<double>> narrow;
  for (int64_t row = 0; row < block.rows; ++row) {
    const float* first = row_of<float>(block, row);
    const auto square = [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
      const auto value = hn::PromoteTo(wide, load(narrow, first + index, extent));
      return hn::Mul(value, value);
    };
    static_cast<double*>(results)[row] =
        hn::ReduceSum(wide, sum_vectors<double>(block.columns, square));
  }
}

/// An element has `kParts` lanes.
template <class Operation, int kParts, class T = Operation::Lane>
void fold_each_column(const Block& given, void* results) {
  const Block block = given;
  const Tag<T> tag;
  const Operation combine;
  for_vectors<T>(0, kParts * block.columns, [&](int64_t column, auto extent) OPDOCK_VECTOR_BODY {
    const auto at = [&](int64_t row) OPDOCK_VECTOR_BODY {
      return load(tag, row_of<T>(block, row) + column, extent);
    };
    const auto four_from = [&](int64_t row) OPDOCK_VECTOR_BODY {
      return combine(combine(at(row), at(row + 1)), combine(at(row + 2), at(row + 3)));
    };
    int64_t row = block.rows >= 4 ? 4 : 1;
    auto result = block.rows >= 4 ? four_from(0) : at(0);
    for (; row + 4 <= block.rows; row += 4) {
      result = combine(result, four_from(row));
    }
    for (; row < block.rows; ++row) {
      result = combine(result, at(row));
    }
    store(result, tag, static_cast<T*>(results) + column);
  });
}

template <class Operation, int kParts, class T = Operation::Lane>
void absorb(const void* more, void* totals, void* notes, int64_t count) {
  const Tag<T> tag;
  for (int64_t index = 0; index < kParts * count; index += kLanes<T>) {
    T* total = static_cast<T*>(totals) + index;
    auto note = load(tag, static_cast<T*>(notes) + index);
    store(Operation::absorb(load(tag, total), load(tag, static_cast<const T*>(more) + index), note),
          tag, total);
    store(note, tag, static_cast<T*>(notes) + index);
  }
}

template <class Operation>
Folds folds_of() {
  return {fold_each_row<Operation>, fold_each_column<Operation, 1>, absorb<Operation, 1>};
}

template <class T>
Folds complex_sum_folds() {
  return {sum_each_complex_row<T>, fold_each_column<Sum<T>, 2>, absorb<Sum<T>, 2>};
}

template <class T>
Folds complex_product_folds() {
  static constexpr Absorb kAbsorb = [](const void* more, void* totals, void* /*notes*/,
                                       int64_t count) {
    T* products = static_cast<T*>(totals);
    std::transform(products, products + count, static_cast<const T*>(more), products,
                   std::multiplies());
  };
  const Fold each_row = [](const Block& block, void* results) {
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* first = row_of<T>(block, row);
      static_cast<T*>(results)[row] =
          std::accumulate(first + 1, first + block.columns, *first, std::multiplies());
    }
  };
  const Fold each_column = [](const Block& block, void* results) {
    std::copy_n(row_of<T>(block, 0), block.columns, static_cast<T*>(results));
    for (int64_t row = 1; row < block.rows; ++row) {
      kAbsorb(row_of<T>(block, row), results, nullptr, block.columns);
    }
  };
  return {each_row, each_column, kAbsorb};
}

Folds folds_for(ReduceOperation operation, DType dtype) {
  const bool multiplies = operation == ReduceOperation::prod;
  // The sum of bools is their logical or, and their product is their logical and.
  if (operation == ReduceOperation::max || operation == ReduceOperation::min || dtype == bool_) {
    return visit_integers_and<float, double>(bool_as_byte(dtype), [&]<class T>() {
      return operation == ReduceOperation::min || multiplies ? folds_of<Extreme<T, false>>()
                                                             : folds_of<Extreme<T, true>>();
    });
  }
  if (is_complex(dtype) && multiplies) {
    return dtype == complex64 ? complex_product_folds<std::complex<float>>()
                              : complex_product_folds<std::complex<double>>();
  }
  if (is_complex(dtype)) {
    return dtype == complex64 ? complex_sum_folds<float>() : complex_sum_folds<double>();
  }
  return visit_unsigned_and<float, double>(without_sign(dtype), [&]<class T>() {
    return multiplies ? folds_of<Product<T>>() : folds_of<Sum<T>>();
  });
}

/// Whether `value` is an extreme of values that include it. A NaN always is.
template <class V>
HWY_INLINE auto attains(V value, V extreme) {
  if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
    return hn::Or(hn::Eq(value, extreme), hn::IsNaN(value));
  } else {
    return hn::Eq(value, extreme);
  }
}

/// The row must hold the extreme.
template <class T>
HWY_INLINE int64_t position_of(Vector<T> extreme, const T* row, int64_t count) {
  const Tag<T> tag;
  int64_t index = 0;
  if (hn::AllTrue(tag, hn::Eq(extreme, extreme))) {
    const auto at = [&](int64_t vector) OPDOCK_VECTOR_BODY {
      return hn::Eq(load(tag, row + index + (vector * kLanes<T>)), extreme);
    };
    while (index + (4 * kLanes<T>) <= count &&
           hn::AllFalse(tag, hn::Or(hn::Or(at(0), at(1)), hn::Or(at(2), at(3))))) {
      index += 4 * kLanes<T>;
    }
  }
  for (; index + kLanes<T> <= count; index += kLanes<T>) {
    const auto found = attains(load(tag, row + index), extreme);
    if (!hn::AllFalse(tag, found)) {
      return index + hn::FindKnownFirstTrue(tag, found);
    }
  }
  const auto rest = load(tag, row + index, Part{count - index});
  return index + hn::FindKnownFirstTrue(tag, attains(rest, extreme));
}

template <class T>
void locate_in_rows(const Block& block, const void* extremes, const void* former, int64_t first,
                    int64_t* indices) {
  const Tag<T> tag;
  for (int64_t row = 0; row < block.rows; ++row) {
    const auto extreme = hn::Set(tag, static_cast<const T*>(extremes)[row]);
    if (former == nullptr ||
        hn::AllFalse(tag, attains(hn::Set(tag, static_cast<const T*>(former)[row]), extreme))) {
      indices[row] = first + position_of(extreme, row_of<T>(block, row), block.columns);
    }
  }
}

template <class T>
HWY_INLINE Vector<int64_t> load_as_int64(const T* source) {
  const auto lanes = load(hn::Rebind<T, Tag<int64_t>>(), source);
  if constexpr (sizeof(T) == sizeof(int64_t)) {
    return lanes;
  } else {
    return hn::PromoteTo(Tag<int64_t>(), lanes);
  }
}

/// Sets indices to `first` plus each of `positions` that is not negative.
template <class Position>
HWY_INLINE void update_indices(Vector<Position> positions, int64_t first, int64_t* indices) {
  const Tag<int64_t> wide;
  std::array<Position, kLanes<Position>> lanes;
  store(positions, Tag<Position>(), lanes.data());
  for (int64_t lane = 0; lane < kLanes<Position>; lane += kLanes<int64_t>) {
    const auto found = load_as_int64(&lanes[lane]);
    store(hn::IfNegativeThenElse(found, load(wide, indices + lane),
                                 hn::Add(found, hn::Set(wide, first))),
          wide, indices + lane);
  }
}

template <class T>
void locate_in_columns(const Block& given, const void* extremes, const void* former, int64_t first,
                       int64_t* indices) {
  using Position = hwy::MakeSigned<T>;
  const Block block = given;
  const Tag<T> tag;
  const Tag<Position> positions;
  for_vectors<T>(0, block.columns, [&](int64_t column, auto extent) OPDOCK_VECTOR_BODY {
    const auto extreme = load(tag, static_cast<const T*>(extremes) + column);
    const auto unchanged =
        former == nullptr ? hn::MaskFalse(tag)
                          : attains(load(tag, static_cast<const T*>(former) + column), extreme);
    if (hn::AllTrue(tag, unchanged)) {
      return;
    }
    const auto minus_one = hn::Set(positions, -1);
    auto found = minus_one;
    auto position = hn::Set(positions, static_cast<Position>(block.rows));
    for (int64_t row = block.rows - 1; row >= 0; --row) {
      const auto here = attains(load(tag, row_of<T>(block, row) + column, extent), extreme);
      position = hn::Add(position, minus_one);
      found = hn::IfThenElse(hn::RebindMask(positions, here), position, found);
    }
    update_indices<Position>(hn::IfThenElse(hn::RebindMask(positions, unchanged), minus_one, found),
                             first, indices + column);
  });
}

Locators locators_for(DType dtype) {
  return visit_unsigned_and<float, double>(without_sign(dtype), []<class T>() {
    return Locators{locate_in_rows<T>, locate_in_columns<T>};
  });
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(folds_for);
HWY_EXPORT(locators_for);
HWY_EXPORT(sum_wide_squares_of_each_row);

Folds find_folds(ReduceOperation operation, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(folds_for)(operation, dtype);
}

Fold find_wide_squares_fold() {
  return [](const Block& block, void* results) {
    HWY_DYNAMIC_DISPATCH(sum_wide_squares_of_each_row)(block, results);
  };
}

Locators find_locators(DType dtype) { return HWY_DYNAMIC_DISPATCH(locators_for)(dtype); }

}  // namespace opdock::cpu
#endif
