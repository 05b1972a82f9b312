// The kernels of `cdist` and `pdist`. Both work on blocks of pairs, which lie on the stack.
#include "opdock/args/nn/distances.hpp"

#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/losses/distance_loops.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kRows = DistanceLoop::kMostRows;
constexpr int64_t kDifferencesPerTask = 1 << 16;

/// Up to `most` rows, from `first` on, of one matrix of the batch that the tensor broadcasts to.
template <class T>
Points points_of(TensorView tensor, const Dims& batch, int64_t matrix, int64_t first,
                 int64_t most) {
  const int rows = tensor.rank() - 2;
  int64_t offset = first * tensor.stride(rows);
  for (int axis = rows - 1; axis >= 0; --axis) {
    const int64_t size = batch[axis + batch.size() - rows];
    offset += tensor.size(axis) == 1 ? 0 : matrix % size * tensor.stride(axis);
    matrix /= size;
  }
  return {.data = tensor.data<T>() + offset,
          .count = std::min(most, tensor.size(rows) - first),
          .stride = tensor.stride(rows),
          .coordinate_stride = tensor.stride(rows + 1)};
}

/// One distance, with the differences scaled by the largest, so that any size will do.
template <class T>
T scaled_distance(const Points& left, int64_t row, const Points& right, int64_t column,
                  int64_t length, double order) {
  const auto coordinate = [](const Points& points, int64_t point, int64_t place) -> double {
    return static_cast<const T*>(
        points.data)[(point * points.stride) + (place * points.coordinate_stride)];
  };
  const auto gap = [&](int64_t place) {
    return std::abs(coordinate(left, row, place) - coordinate(right, column, place));
  };
  double largest = 0;
  for (int64_t place = 0; place < length && !std::isnan(largest); ++place) {
    largest = std::max(gap(place), largest);
  }
  if (largest == 0 || !std::isfinite(largest)) {
    return static_cast<T>(largest);
  }
  long double total = 0;
  for (int64_t place = 0; place < length; ++place) {
    total += std::pow(gap(place) / largest, order);
  }
  return static_cast<T>(largest * std::pow(static_cast<double>(total), 1 / order));
}

template <class T>
class Distances {
 public:
  /// If `is_condensed`, a row has only the columns after its own.
  Distances(TensorView left, TensorView right, double order, bool is_condensed, TensorView output)
      : left_(left),
        right_(right),
        order_(order),
        is_condensed_(is_condensed),
        output_(output.data<T>()),
        batch_(output.sizes().slice(0, std::max(output.rank() - 2, 0))) {}

  void run(const Call& call) const {
    const int64_t across = divide_up(columns_, kColumns);
    const int64_t down = divide_up(rows_, kRows);
    const int64_t blocks = product(batch_) * down * across;
    const int64_t work = std::min(rows_, kRows) * kColumns * (length_ + 1);
    for_ranges(call, blocks, coarse_grain(blocks, divide_up(kDifferencesPerTask, work)),
               [&](int64_t first, int64_t last, int) {
                 for (int64_t block = first; block < last; ++block) {
                   run_block(block / across / down, block / across % down * kRows,
                             block % across * kColumns);
                 }
               });
  }

 private:
  static constexpr int64_t kColumns = DistanceLoop::kRowBytes / sizeof(T);

  void run_block(int64_t matrix, int64_t top, int64_t start) const {
    const int64_t most_rows = is_condensed_ ? std::min(kRows, start + kColumns - 1 - top) : kRows;
    if (most_rows <= 0) {
      return;
    }
    const Points left = points_of<T>(left_, batch_, matrix, top, most_rows);
    const Points right = points_of<T>(right_, batch_, matrix, start, kColumns);
    alignas(64) std::array<T, kRows * kColumns> block;
    const bool is_sound = loop_.run(left, right, length_, order_, block.data());
    for (int64_t row = 0; row < left.count; ++row) {
      T* distances = &block[row * kColumns];
      const int64_t first = is_condensed_ ? std::max<int64_t>(top + row + 1 - start, 0) : 0;
      for (int64_t column = first; !is_sound && column < right.count; ++column) {
        if (std::isnan(distances[column])) {
          distances[column] = scaled_distance<T>(left, row, right, column, length_, order_);
        }
      }
      if (first < right.count) {
        std::copy(distances + first, distances + right.count,
                  output_ + place_of(matrix, top + row, start + first));
      }
    }
  }

  int64_t place_of(int64_t matrix, int64_t row, int64_t column) const {
    const int64_t place = (((matrix * rows_) + row) * columns_) + column;
    return is_condensed_ ? place - ((row + 1) * (row + 2) / 2) : place;
  }

  TensorView left_;
  TensorView right_;
  double order_;
  bool is_condensed_;
  T* output_;
  Dims batch_;
  int64_t rows_ = left_.size(-2);
  int64_t columns_ = right_.size(-2);
  int64_t length_ = left_.size(-1);
  DistanceLoop loop_ = find_distance_loop(dtype_of<T>, order_);
};

void write_distances(const Call& call, TensorView left, TensorView right, double order,
                     bool is_condensed) {
  if (call.output(0).count() > 0) {
    visit_among<float, double>(left.dtype(), [&]<class T>() {
      Distances<T>(left, right, order, is_condensed, call.output(0)).run(call);
    });
  }
}

void cdist(Call& call) {
  const args::Cdist args(call.args());
  write_distances(call, args.x1(), args.x2(), args.p(), false);
}

void pdist(Call& call) {
  const args::Pdist args(call.args());
  write_distances(call, args.input(), args.input(), args.p(), true);
}

}  // namespace

void add_distances(Kernels& kernels) {
  kernels.add("cdist", cdist);
  kernels.add("pdist", pdist);
}

}  // namespace opdock::cpu
