// The kernel of `sparse_sum`.
#include <vector>

#include "plugins/cpu/sparse/matrix.hpp"

namespace opdock::cpu {
namespace {

/// Gives a matrix's rows with rising columns, through a copy where they do not rise.
template <class Index, class T>
class SortedRows {
 public:
  explicit SortedRows(const SparseMatrix<Index, T>& matrix) : matrix_(matrix) {}

  SparseRow<Index, T> operator[](int64_t number) {
    const SparseRow<Index, T> row = matrix_.row(number);
    int falls = 0;
    for (int64_t entry = 1; entry < row.count; ++entry) {
      falls |= static_cast<int>(row.columns[entry] <= row.columns[entry - 1]);
    }
    return falls == 0 ? row : sorted(row);
  }

 private:
  [[gnu::noinline]] SparseRow<Index, T> sorted(const SparseRow<Index, T>& row) {
    order_.resize(row.count);
    for (int64_t entry = 0; entry < row.count; ++entry) {
      order_[entry] = {row.columns[entry], entry};
    }
    std::ranges::sort(order_);
    columns_.clear();
    values_.clear();
    for (const auto& [column, entry] : order_) {
      if (!columns_.empty() && columns_.back() == column) {
        values_.back() += row.values[entry];
      } else {
        columns_.push_back(static_cast<Index>(column));
        values_.push_back(row.values[entry]);
      }
    }
    return {columns_.data(), values_.data(), std::ssize(columns_)};
  }

  const SparseMatrix<Index, T>& matrix_;
  std::vector<std::pair<int64_t, int64_t>> order_;
  std::vector<Index> columns_;
  std::vector<T> values_;
};

/// Which side comes next is as good as random, so the merges have no branch on it.
template <class Index, class T>
class RowSums {
 public:
  RowSums(const SparseMatrix<Index, T>& left, const SparseMatrix<Index, T>& right)
      : left_(left), right_(right) {}

  int64_t count(int64_t row) {
    const auto left = left_[row];
    const auto right = right_[row];
    int64_t merged = 0;
    const auto [first, second] = merge(left, right, [&](auto...) { ++merged; });
    return merged + (left.count - first) + (right.count - second);
  }

  void write(int64_t row, std::span<Index> written, T* values) {
    Index* columns = written.data();
    const auto left = left_[row];
    const auto right = right_[row];
    const auto [first, second] = merge(left, right, [&](int64_t one, int64_t other) {
      const Index own = left.columns[one];
      const Index theirs = right.columns[other];
      const std::array<T, 3> choices{left.values[one], left.values[one] + right.values[other],
                                     right.values[other]};
      *columns++ = std::min(own, theirs);
      *values++ = choices[int{own >= theirs} + int{own > theirs}];
    });
    const auto& longer = first < left.count ? left : right;
    const int64_t done = first < left.count ? first : second;
    std::copy(longer.columns + done, longer.columns + longer.count, columns);
    std::copy(longer.values + done, longer.values + longer.count, values);
  }

 private:
  /// Calls `step` with the places in both rows until one ends, and gives the places then.
  template <class Step>
  static std::pair<int64_t, int64_t> merge(SparseRow<Index, T> left, SparseRow<Index, T> right,
                                           const Step& step) {
    int64_t first = 0;
    int64_t second = 0;
    while (first < left.count && second < right.count) {
      const Index own = left.columns[first];
      const Index theirs = right.columns[second];
      step(first, second);
      first += int64_t{own <= theirs};
      second += int64_t{theirs <= own};
    }
    return {first, second};
  }

  SortedRows<Index, T> left_;
  SortedRows<Index, T> right_;
};

void sparse_sum(Call& call) {
  visit_sparse(call, [&]<class Index, class T>() {
    const SparseMatrix<Index, T> left(call, 0);
    const SparseMatrix<Index, T> right(call, 3);
    make_rows<RowSums<Index, T>>(call, left, right,
                                 static_cast<double>(left.count() + right.count()));
  });
}

}  // namespace

void add_sparse_sum(Kernels& kernels) { kernels.add("sparse_sum", sparse_sum); }

}  // namespace opdock::cpu
