// The kernel of `sparse_dense_product`.
#include <vector>

#include "plugins/cpu/running_sum.hpp"
#include "plugins/cpu/sparse/matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/sparse/dense_product.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

/// Longer rows are summed in blocks of this many entries, so that their sums do not drift.
constexpr int64_t kEntriesPerBlock = 256;

template <class Index, class T>
void check_columns(SparseRow<Index, T> row, int64_t count) {
  uint64_t most = 0;
  for (int64_t entry = 0; entry < row.count; ++entry) {
    most = std::max(most, static_cast<uint64_t>(row.columns[entry]));
  }
  if (row.count > 0 && std::cmp_greater_equal(most, count)) {
    fail(OD_OUT_OF_RANGE, "column ", static_cast<int64_t>(most),
         " is out of range for an axis of size ", count);
  }
}

/// Writes `kVectors` vectors of the weighted sum of some rows of `dense`.
template <int kVectors, class Index, class T, class Extent>
HWY_INLINE void sum_strip(SparseRow<Index, T> row, const T* dense, int64_t width, T* output,
                          Extent extent) {
  const Tag<T> tag;
  std::array<Vector<T>, kVectors> sums;
  sums.fill(hn::Zero(tag));
  for (int64_t entry = 0; entry < row.count; ++entry) {
    const T* source = dense + (row.columns[entry] * width);
    for (int vector = 0; vector < kVectors; ++vector) {
      sums[vector] = hn::MulAdd(hn::Set(tag, row.values[entry]),
                                load(tag, source + (vector * kLanes<T>), extent), sums[vector]);
    }
  }
  for (int vector = 0; vector < kVectors; ++vector) {
    store(sums[vector], tag, output + (vector * kLanes<T>), extent);
  }
}

template <class Index, class T>
void sum_block(SparseRow<Index, T> row, const T* dense, int64_t width, T* output) {
  if constexpr (std::is_floating_point_v<T>) {
    if (width > 1) {
      constexpr int kWide = 4;
      int64_t done = 0;
      for (; done + (kWide * kLanes<T>) <= width; done += kWide * kLanes<T>) {
        sum_strip<kWide>(row, dense + done, width, output + done, Whole());
      }
      for_vectors<T>(done, width, [&](int64_t first, auto extent) OPDOCK_VECTOR_BODY {
        sum_strip<1>(row, dense + first, width, output + first, extent);
      });
      return;
    }
  }
  for (int64_t column = 0; column < width; ++column) {
    T sum{};
    for (int64_t entry = 0; entry < row.count; ++entry) {
      sum += row.values[entry] * dense[(row.columns[entry] * width) + column];
    }
    output[column] = sum;
  }
}

template <class Index, class T>
HWY_NOINLINE void sum_in_blocks(SparseRow<Index, T> row, const T* dense, int64_t width, T* output) {
  std::vector<RunningSum<T>> totals(width, RunningSum<T>(T{}));
  for (int64_t done = 0; done < row.count; done += kEntriesPerBlock) {
    const int64_t count = std::min(kEntriesPerBlock, row.count - done);
    sum_block<Index, T>({row.columns + done, row.values + done, count}, dense, width, output);
    for (int64_t column = 0; column < width; ++column) {
      totals[column] = totals[column] + RunningSum<T>(output[column]);
    }
  }
  std::ranges::transform(totals, output, [](RunningSum<T> total) { return static_cast<T>(total); });
}

void multiply_rows(const Call& call, int64_t first, int64_t last) {
  const TensorView dense = call.input(3);
  const int64_t width = dense.size(1);
  visit_sparse(call, [&]<class Index, class T>() HWY_ATTR {
    const SparseMatrix<Index, T> matrix(call, 0);
    T* output = call.output(0).data<T>();
    for (int64_t number = first; number < last; ++number) {
      const SparseRow<Index, T> row = matrix.row(number);
      check_columns(row, dense.size(0));
      if (row.count <= kEntriesPerBlock) {
        sum_block(row, dense.data<T>(), width, output + (number * width));
      } else {
        sum_in_blocks(row, dense.data<T>(), width, output + (number * width));
      }
    }
  });
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {
namespace {

HWY_EXPORT(multiply_rows);

void sparse_dense_product(Call& call) {
  const TensorView output = call.output(0);
  const int64_t rows = output.size(0);
  const double work = static_cast<double>(call.input(2).count() + rows) *
                      static_cast<double>(divide_up(output.size(1), 16));
  for_ranges(call, rows, rows_per_task(rows, work), [&](int64_t first, int64_t last, int) {
    HWY_DYNAMIC_DISPATCH(multiply_rows)(call, first, last);
  });
}

}  // namespace

void add_sparse_dense_product(Kernels& kernels) {
  kernels.add("sparse_dense_product", sparse_dense_product);
}

}  // namespace opdock::cpu
#endif
