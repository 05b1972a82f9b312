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

template <class Index, class T>
class RowSums {
 public:
  RowSums(const SparseMatrix<Index, T>& left, const SparseMatrix<Index, T>& right)
      : left_(left), right_(right) {}

  template <class Room>
  int64_t make(int64_t row, const Room& room) {
    const auto left = left_[row];
    const auto right = right_[row];
    const auto [columns, values] = room(left.count + right.count);
    int64_t first = 0;
    int64_t second = 0;
    int64_t count = 0;
    // Which side comes next is as good as random, so nothing branches on it.
    for (; first < left.count && second < right.count; ++count) {
      const Index own = left.columns[first];
      const Index theirs = right.columns[second];
      const std::array<T, 3> choices{left.values[first], left.values[first] + right.values[second],
                                     right.values[second]};
      columns[count] = std::min(own, theirs);
      values[count] = choices[int{own >= theirs} + int{own > theirs}];
      first += int64_t{own <= theirs};
      second += int64_t{theirs <= own};
    }
    const auto& longer = first < left.count ? left : right;
    const int64_t done = first < left.count ? first : second;
    std::copy(longer.columns + done, longer.columns + longer.count, columns + count);
    std::copy(longer.values + done, longer.values + longer.count, values + count);
    return count + longer.count - done;
  }

 private:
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
