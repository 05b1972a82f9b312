// A matrix in compressed rows, as the sparse kernels read and write it.
#pragma once

#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {

template <class Index, class T>
struct SparseRow {
  const Index* columns;
  const T* values;
  int64_t count;
};

template <class Index, class T>
class SparseMatrix {
 public:
  /// From the call's three arguments that start at `first`.
  SparseMatrix(const Call& call, size_t first)
      : bounds_(call.input(first).data<Index>()),
        entries_{call.input(first + 1).data<Index>(), call.input(first + 2).data<T>(),
                 call.input(first + 2).count()},
        rows_(call.input(first).count() - 1) {}

  int64_t rows() const { return rows_; }
  int64_t count() const { return entries_.count; }

  /// The index tensors are the user's memory, so nothing in them is trusted.
  SparseRow<Index, T> row(int64_t number) const {
    if (number < 0 || number >= rows_) [[unlikely]] {
      fail(OD_OUT_OF_RANGE, "column ", number, " is out of range for an axis of size ", rows_);
    }
    const int64_t first = bounds_[number];
    const int64_t last = bounds_[number + 1];
    if (first < 0 || last < first || last > count()) [[unlikely]] {
      fail(OD_OUT_OF_RANGE, "indptr gives row ", number, " the entries from ", first, " to ", last,
           ", and there are ", count());
    }
    return {entries_.columns + first, entries_.values + first, last - first};
  }

 private:
  const Index* bounds_;
  SparseRow<Index, T> entries_;
  int64_t rows_;
};

/// Calls `body.operator()<Index, T>()` for a call whose first matrix starts its arguments.
template <class Body>
void visit_sparse(const Call& call, const Body& body) {
  visit_among<int32_t, int64_t>(call.input(0).dtype(), [&]<class Index>() {
    visit_among<float, double, uint64_t, std::complex<float>, std::complex<double>>(
        without_sign(call.input(2).dtype()),
        [&]<class T>() { body.template operator()<Index, T>(); });
  });
}

/// How many rows make a task, when all of them take about `work` steps.
inline int64_t rows_per_task(int64_t rows, double work) {
  constexpr double kStepsPerTask = 8192;
  const double wanted = static_cast<double>(rows) * std::min(1.0, kStepsPerTask / (work + 1));
  return coarse_grain(rows, std::max<int64_t>(static_cast<int64_t>(wanted), 1));
}

/// Makes the three outputs in two passes. Each task has a `Maker(left, right)`, of which
/// `count(row)` gives a row's number of entries, and `write(row, columns, values)` those entries.
template <class Maker, class Index, class T>
void make_rows(Call& call, const SparseMatrix<Index, T>& left, const SparseMatrix<Index, T>& right,
               double work) {
  const int64_t grain = rows_per_task(left.rows(), work + static_cast<double>(left.rows()));
  auto* bounds = call.output(0).data<Index>();
  for_ranges(call, left.rows(), grain, [&](int64_t first, int64_t last, int) {
    Maker maker(left, right);
    for (int64_t row = first; row < last; ++row) {
      bounds[row + 1] = static_cast<Index>(maker.count(row));
    }
  });
  bounds[0] = 0;
  for (int64_t row = 0; row < left.rows(); ++row) {
    if (bounds[row + 1] < 0 ||
        __builtin_add_overflow(bounds[row], bounds[row + 1], &bounds[row + 1])) {
      fail(OD_OUT_OF_RANGE, "the result has too many entries for int32 indices");
    }
  }
  const Dims sizes{bounds[left.rows()]};
  auto* columns = call.allocate_output(1, sizes).template data<Index>();
  auto* values = call.allocate_output(2, sizes).template data<T>();
  for_ranges(call, left.rows(), grain, [&](int64_t first, int64_t last, int) {
    Maker maker(left, right);
    for (int64_t row = first; row < last; ++row) {
      maker.write(row, {columns + bounds[row], columns + bounds[row + 1]}, values + bounds[row]);
    }
  });
}

}  // namespace opdock::cpu
