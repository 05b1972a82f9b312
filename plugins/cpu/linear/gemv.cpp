// Products of a matrix and a vector. They read each element once, so packing would not pay.
#include "plugins/cpu/linear/methods.hpp"
#include "plugins/cpu/linear/workspace.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/linear/gemv.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/linear/unrolling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

constexpr int kRowsAtOnce = 8;

template <int kRows, class T>
HWY_INLINE void dot_rows(Matrix<T> matrix, const T* vector, int64_t depth, T* sums) {
  constexpr int kGroup = kRows == 1 ? 4 : 1;
  const Tag<T> tag;
  Vector<T> parts[kRows][4];
  unrolled<kRows * 4>([&](int index)
                          OPDOCK_VECTOR_BODY { parts[index / 4][index % 4] = hn::Zero(tag); });
  for_vector_groups<T, kGroup>(
      depth, [&]<class Access>(int64_t first, Access access) OPDOCK_VECTOR_BODY {
        unrolled<kRows * Access::kVectors>([&](int index) OPDOCK_VECTOR_BODY {
          const int64_t position = first + (index / kRows * kLanes<T>);
          auto& part = parts[index % kRows][index / kRows];
          part = hn::MulAdd(access.load(matrix.from(index % kRows, 0).data + position),
                            access.load(vector + position), part);
        });
      });
  unrolled<kRows>([&](int row) OPDOCK_VECTOR_BODY {
    const auto& part = parts[row];
    sums[row] = hn::ReduceSum(tag, hn::Add(hn::Add(part[0], part[1]), hn::Add(part[2], part[3])));
  });
}

template <int kColumns, class T>
HWY_INLINE void add_columns(Matrix<T> matrix, Matrix<T> vector, int64_t rows, T* sums) {
  Vector<T> factors[kColumns];
  unrolled<kColumns>([&](int column) OPDOCK_VECTOR_BODY {
    factors[column] = hn::Set(Tag<T>(), *vector.from(column, 0).data);
  });
  for_vector_groups<T>(rows, [&](int64_t row, auto access) OPDOCK_VECTOR_BODY {
    auto sum = access.load(sums + row);
    unrolled<kColumns>([&](int column) OPDOCK_VECTOR_BODY {
      sum = hn::MulAdd(access.load(matrix.from(0, column).data + row), factors[column], sum);
    });
    access.store(sum, sums + row);
  });
}

/// The vector is a column. Either it and the matrix's rows are adjacent, or the matrix's columns.
template <class T>
void multiply_vector(Matrix<T> matrix, Matrix<T> vector, int64_t rows, int64_t depth, T* sums) {
  if (matrix.column_stride == 1 && vector.row_stride == 1) {
    int64_t row = 0;
    for (; row + kRowsAtOnce <= rows; row += kRowsAtOnce) {
      dot_rows<kRowsAtOnce>(matrix.from(row, 0), vector.data, depth, sums + row);
    }
    for (; row < rows; ++row) {
      dot_rows<1>(matrix.from(row, 0), vector.data, depth, sums + row);
    }
    return;
  }
  std::fill_n(sums, rows, T{});
  int64_t column = 0;
  for (; column + kRowsAtOnce <= depth; column += kRowsAtOnce) {
    add_columns<kRowsAtOnce>(matrix.from(0, column), vector.from(column, 0), rows, sums);
  }
  for (; column < depth; ++column) {
    add_columns<1>(matrix.from(0, column), vector.from(column, 0), rows, sums);
  }
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {
namespace {

/// Whether the product is rows times a vector that can be read as dot products.
bool is_by_rows(const Product& product) {
  return product.left.column == 1 && product.right.row == 1;
}

template <class T>
class Gemv final : public Method {
 public:
  Gemv(Setup& setup, const Product& product, const Operands& operands)
      : result_(product, operands),
        matrices_(opdock::product(product.batch)),
        length_(product.rows * product.columns),
        depth_parts_(divide_up(product.depth, is_by_rows(product) ? kDotDepth : kColumnDepth)),
        depth_(divide_up(product.depth, depth_parts_)),
        length_parts_(divide_up(length_, is_by_rows(product)
                                             ? std::max<int64_t>(kUnit, kTaskElements / depth_)
                                             : kColumnLength)) {
    length_parts_ = std::min(length_parts_, divide_up(length_, kUnit));
    if (depth_parts_ > 1) {
      partial_sums_ = setup.reserve_scratch(matrices_ * depth_parts_ * length_ * sizeof(T));
    }
  }

  void run(const Call& call, const Operands& operands) const override {
    // An element from memory takes as long as several multiplications.
    const int64_t cost = 4 * depth_ * (length_ / length_parts_);
    T* partial = depth_parts_ > 1 ? call.scratch<T>(partial_sums_) : nullptr;
    for_tasks(call, matrices_ * length_parts_ * depth_parts_, cost,
              [&](int64_t task, int /*worker*/) { multiply(operands, task, partial); });
    if (partial != nullptr) {
      for_tasks(call, matrices_ * length_parts_, depth_parts_ * (length_ / length_parts_),
                [&](int64_t task, int /*worker*/) { add_parts(operands, task, partial); });
    }
  }

 private:
  // The cuts do not depend on the thread count, and so neither does a sum.
  static constexpr int64_t kDotDepth = 4096;
  static constexpr int64_t kColumnDepth = 128;
  static constexpr int64_t kColumnLength = 2048;
  static constexpr int64_t kTaskElements = 32 << 10;
  static constexpr int64_t kUnit = 16;

  Interval span_of(int64_t task) const {
    return Interval::share(length_, task % length_parts_, length_parts_, kUnit);
  }

  Region region_of(int64_t task) const {
    const bool is_column = result_.product().columns == 1;
    return {.matrix = task / length_parts_,
            .rows = is_column ? span_of(task) : Interval{0, 1},
            .columns = is_column ? Interval{0, 1} : span_of(task)};
  }

  void multiply(const Operands& operands, int64_t task, T* partial) const {
    const Product& sizes = result_.product();
    const int64_t part = task % depth_parts_;
    const Region region = region_of(task / depth_parts_);
    const Interval span = sizes.columns == 1 ? region.rows : region.columns;
    const Interval depth = Interval::share(sizes.depth, part, depth_parts_, kUnit);
    const Matrix<T> left = matrix_of<T>(operands.left, sizes, sizes.left, region.matrix);
    const Matrix<T> right = matrix_of<T>(operands.right, sizes, sizes.right, region.matrix);
    const Matrix<T> matrix = sizes.columns == 1 ? left : right.transposed();
    const Matrix<T> vector = sizes.columns == 1 ? right : left.transposed();
    T* sums = partial != nullptr
                  ? partial + (((region.matrix * depth_parts_) + part) * length_) + span.first
                  : result_.rows(operands, region).data;
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(multiply_vector<T>)(matrix.from(span.first, depth.first),
                                                          vector.from(depth.first, 0), span.count,
                                                          depth.count, sums);
    if (partial == nullptr) {
      result_.complete(operands, region);
    }
  }

  /// Adds the parts in pairs, so that a long sum does not drift.
  void add_parts(const Operands& operands, int64_t task, T* partial) const {
    const Region region = region_of(task);
    const Interval span = span_of(task);
    const Rows<T> parts{partial + (region.matrix * depth_parts_ * length_) + span.first, length_};
    for (int64_t gap = 1; gap < depth_parts_; gap *= 2) {
      for (int64_t part = 0; part + gap < depth_parts_; part += 2 * gap) {
        T* sums = parts.from(part, 0).data;
        std::transform(sums, sums + span.count, parts.from(part + gap, 0).data, sums, std::plus());
      }
    }
    std::copy_n(parts.data, span.count, result_.rows(operands, region).data);
    result_.complete(operands, region);
  }

  Result<T> result_;
  int64_t matrices_;
  int64_t length_;
  int64_t depth_parts_;
  int64_t depth_;
  int64_t length_parts_;
  size_t partial_sums_ = 0;
};

}  // namespace

std::unique_ptr<Method> prepare_gemv(Setup& setup, const Product& product,
                                     const Operands& operands) {
  const bool is_column = product.columns == 1 && (product.rows == 1 || product.output.row == 1) &&
                         (is_by_rows(product) || product.left.row == 1);
  // Constant weights are read faster from the panels that longer inputs need anyway.
  const bool is_row = product.rows == 1 && product.columns > 1 && !operands.right.is_constant() &&
                      (is_by_rows(product) || product.right.column == 1);
  if (product.depth == 0 || !(is_column || is_row)) {
    return nullptr;
  }
  return make_floating<Gemv>(operands.left.dtype(), setup, product, operands);
}

}  // namespace opdock::cpu
#endif
