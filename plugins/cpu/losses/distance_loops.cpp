#include "plugins/cpu/losses/distance_loops.hpp"

#include "plugins/cpu/elements.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/losses/distance_loops.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/exponentials-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

enum class Norm : uint8_t { count, sum, euclidean, largest, general };

template <class T>
constexpr int64_t kColumns = DistanceLoop::kRowBytes / sizeof(T);
/// So many coordinates are summed plainly. Those sums are then added with compensation.
constexpr int64_t kDepth = 128;
constexpr int64_t kTileRows = 4;

template <class V>
HWY_NOINLINE V raised(V base, V exponent) {
  return pow(base, exponent);
}

template <Norm kNorm, class V>
HWY_INLINE V with_difference(V total, V difference, V order) {
  const hn::DFromV<V> tag;
  if constexpr (kNorm == Norm::euclidean) {
    return hn::MulAdd(difference, difference, total);
  } else if constexpr (kNorm == Norm::sum) {
    return hn::Add(total, hn::Abs(difference));
  } else if constexpr (kNorm == Norm::largest) {
    // Magnitudes are in the order of their bits, with NaN above all.
    const hn::RebindToSigned<decltype(tag)> bits;
    return hn::BitCast(tag,
                       hn::Max(hn::BitCast(bits, total), hn::BitCast(bits, hn::Abs(difference))));
  } else if constexpr (kNorm == Norm::count) {
    const V one = hn::IfThenElseZero(hn::Ne(difference, hn::Zero(tag)), hn::Set(tag, 1));
    return hn::Add(total, keeping_nan(one, difference, difference));
  } else {
    return hn::Add(total, raised(hn::Abs(difference), order));
  }
}

/// The folds over `depth` coordinates, from four points to two vectors of the panel's.
template <Norm kNorm, class T>
HWY_INLINE void fold_tile(const std::array<const T*, kTileRows>& points, int64_t stride,
                          const T* panel, int64_t depth, T order, T* folds) {
  const Tag<T> tag;
  const auto orders = hn::Set(tag, order);
  std::array<Vector<T>, 2 * kTileRows> totals;
  totals.fill(hn::Zero(tag));
  for (int64_t place = 0; place < depth; ++place) {
    const auto first = load(tag, panel + (place * kColumns<T>));
    const auto second = load(tag, panel + (place * kColumns<T>)+kLanes<T>);
    HWY_UNROLL(4)
    for (int64_t row = 0; row < kTileRows; ++row) {
      const auto own = hn::Set(tag, points[row][place * stride]);
      totals[2 * row] = with_difference<kNorm>(totals[2 * row], hn::Sub(first, own), orders);
      totals[(2 * row) + 1] =
          with_difference<kNorm>(totals[(2 * row) + 1], hn::Sub(second, own), orders);
    }
  }
  HWY_UNROLL(8)
  for (int64_t each = 0; each < 2 * kTileRows; ++each) {
    store(totals[each], tag, folds + (each / 2 * kColumns<T>)+(each % 2 * kLanes<T>));
  }
}

/// The folds of all pairs, over the coordinates from `first` on. The last point of each side stands
/// in for those that a whole tile lacks.
template <Norm kNorm, class T>
HWY_NOINLINE void fold_block(const Points& left, const Points& right, int64_t first, int64_t depth,
                             int64_t columns, T order, T* folds) {
  const auto point = [first](const Points& points, int64_t index) {
    return static_cast<const T*>(points.data) +
           (std::min(index, points.count - 1) * points.stride) + (first * points.coordinate_stride);
  };
  alignas(64) std::array<T, kDepth * kColumns<T>> panel;
  for (int64_t column = 0; column < columns; ++column) {
    const T* source = point(right, column);
    for (int64_t place = 0; place < depth; ++place) {
      panel[(place * kColumns<T>)+column] = source[place * right.coordinate_stride];
    }
  }
  for (int64_t row = 0; row < left.count; row += kTileRows) {
    const std::array points{point(left, row), point(left, row + 1), point(left, row + 2),
                            point(left, row + 3)};
    for (int64_t column = 0; column < columns; column += 2 * kLanes<T>) {
      fold_tile<kNorm>(points, left.coordinate_stride, &panel[column], depth, order,
                       folds + (row * kColumns<T>)+column);
    }
  }
}

/// Calls `body(index)` for each vector of a block's results.
template <class T, class Body>
HWY_INLINE void for_block(int64_t rows, int64_t columns, const Body& body) {
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; column += kLanes<T>) {
      body((row * kColumns<T>)+column);
    }
  }
}

template <Norm kNorm, class T>
bool measure(const Points& left, const Points& right, int64_t length, double order,
             void* distances) {
  using Limits = std::numeric_limits<T>;
  const Tag<T> tag;
  const auto power = static_cast<T>(order);
  const int64_t columns = hwy::RoundUpTo(right.count, 2 * kLanes<T>);
  auto* totals = static_cast<T*>(distances);
  alignas(64) std::array<T, DistanceLoop::kMostRows * kColumns<T>> more;
  alignas(64) std::array<T, DistanceLoop::kMostRows * kColumns<T>> lost;
  fold_block<kNorm>(left, right, 0, std::min(kDepth, length), columns, power, totals);
  for (int64_t first = kDepth; first < length; first += kDepth) {
    fold_block<kNorm>(left, right, first, std::min(kDepth, length - first), columns, power,
                      more.data());
    for_block<T>(left.count, columns, [&](int64_t index) OPDOCK_VECTOR_BODY {
      const auto total = load(tag, totals + index);
      auto error = first == kDepth ? hn::Zero(tag) : load(tag, &lost[index]);
      store(kNorm == Norm::largest ? with_difference<kNorm>(total, load(tag, &more[index]), total)
                                   : add_compensated(total, load(tag, &more[index]), error),
            tag, totals + index);
      store(hn::IfThenElseZero(hn::IsFinite(error), error), tag, &lost[index]);
    });
  }
  if constexpr (kNorm != Norm::euclidean && kNorm != Norm::general) {
    return true;
  }
  // Beside a sum above this, the powers that underflowed are negligible.
  const auto least = hn::Set(tag, Limits::min() / Limits::epsilon());
  auto all_sound = hn::SetMask(tag, true);
  for_block<T>(left.count, columns, [&](int64_t index) OPDOCK_VECTOR_BODY {
    const auto total = load(tag, totals + index);
    const auto is_sound = hn::And(hn::Ge(total, least), hn::IsFinite(total));
    const auto root =
        kNorm == Norm::euclidean ? hn::Sqrt(total) : raised(total, hn::Set(tag, 1 / power));
    store(hn::IfThenElse(is_sound, root, hn::NaN(tag)), tag, totals + index);
    all_sound = hn::And(all_sound, is_sound);
  });
  return hn::AllTrue(tag, all_sound);
}

DistanceLoop find_loop(DType dtype, double order) {
  return visit_among<float, double>(dtype, [&]<class T>() -> DistanceLoop {
    if (order == 2) {
      return {measure<Norm::euclidean, T>};
    }
    if (order == 0 || order == 1) {
      return {order == 0 ? measure<Norm::count, T> : measure<Norm::sum, T>};
    }
    return {std::isinf(order) ? measure<Norm::largest, T> : measure<Norm::general, T>};
  });
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(find_loop);

DistanceLoop find_distance_loop(DType dtype, double order) {
  return HWY_DYNAMIC_DISPATCH(find_loop)(dtype, order);
}

}  // namespace opdock::cpu
#endif
