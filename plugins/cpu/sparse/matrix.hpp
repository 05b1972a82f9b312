// A matrix in compressed rows, as the sparse kernels read and write it.
#pragma once

#include <vector>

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

/// Makes the three outputs. Each task has a `Maker(left, right)`, whose `make(row, room)` asks
/// `room(most)` for memory, writes the row's entries there, and gives their number.
template <class Maker, class Index, class T>
void make_rows(Call& call, const SparseMatrix<Index, T>& left, const SparseMatrix<Index, T>& right,
               double work) {
  struct Piece {
    std::vector<Index> columns;
    std::vector<T> values;
    int64_t start = 0;
  };
  const int64_t grain = rows_per_task(left.rows(), work + static_cast<double>(left.rows()));
  std::vector<Piece> pieces((left.rows() / grain) + 1);
  auto* bounds = call.output(0).data<Index>();
  for_ranges(call, left.rows(), grain, [&](int64_t first, int64_t last, int) {
    Maker maker(left, right);
    Piece piece;
    int64_t used = 0;
    const auto room = [&](int64_t most) {
      piece.columns.resize(used + most);
      piece.values.resize(used + most);
      return std::pair(piece.columns.data() + used, piece.values.data() + used);
    };
    for (int64_t row = first; row < last; ++row) {
      used += maker.make(row, room);
      bounds[row + 1] = static_cast<Index>(used);
    }
    room(0);
    pieces[first / grain] = std::move(piece);
  });
  int64_t count = 0;
  for (Piece& piece : pieces) {
    piece.start = std::exchange(count, count + std::ssize(piece.columns));
  }
  if (!std::in_range<Index>(count)) {
    fail(OD_OUT_OF_RANGE, "the result has ", count, " entries, too many for int32 indices");
  }
  auto* columns = call.allocate_output(1, {count}).template data<Index>();
  auto* values = call.allocate_output(2, {count}).template data<T>();
  bounds[0] = 0;
  for_ranges(call, left.rows(), grain, [&](int64_t first, int64_t last, int) {
    const Piece& piece = pieces[first / grain];
    std::copy_n(piece.columns.data(), piece.columns.size(), columns + piece.start);
    std::copy_n(piece.values.data(), piece.values.size(), values + piece.start);
    for (int64_t row = first; row < last; ++row) {
      bounds[row + 1] += static_cast<Index>(piece.start);
    }
  });
}

}  // namespace opdock::cpu
