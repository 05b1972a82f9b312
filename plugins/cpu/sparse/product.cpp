// The kernel of `sparse_product`: Gustavson's method, with a hash table for each row of the result.
// Its size follows the row's products, and so nothing depends on the number of columns.
#include <hwy/contrib/sort/vqsort.h>

#include <bit>
#include <vector>

#include "plugins/cpu/running_sum.hpp"
#include "plugins/cpu/sparse/matrix.hpp"

namespace opdock::cpu {
namespace {

/// Numbers the distinct columns of one row from 1, in the order that they come.
template <class Index>
class ColumnTable {
 public:
  /// For at most `most` columns, in memory that the rows share.
  ColumnTable(int64_t most, std::vector<uint32_t>& slots, std::vector<Index>& columns) {
    require(most < UINT32_MAX, "a row of the result has too many products");
    slots.assign(std::bit_ceil(static_cast<uint64_t>(kSparseness * most) + 2), 0);
    columns.resize(std::max<size_t>(columns.size(), most + 1));
    slots_ = slots.data();
    columns_ = columns.data();
    mask_ = slots.size() - 1;
  }

  uint32_t number_of(Index column) {
    size_t place = (static_cast<uint64_t>(column) * 0x9E3779B97F4A7C15) >> std::countl_zero(mask_);
    while (slots_[place] != 0 && columns_[slots_[place]] != column) {
      place = (place + 1) & mask_;
    }
    if (slots_[place] == 0) {
      columns_[++count_] = column;
      slots_[place] = static_cast<uint32_t>(count_);
    }
    return slots_[place];
  }

  std::span<const Index> columns() const { return {columns_ + 1, count_}; }

 private:
  /// Each collision is a mispredicted branch, which costs more than clearing these slots does.
  static constexpr int64_t kSparseness = 8;

  uint32_t* slots_;
  Index* columns_;
  uint64_t mask_;
  size_t count_ = 0;
};

template <class Index, class T>
class RowProducts {
 public:
  RowProducts(const SparseMatrix<Index, T>& left, const SparseMatrix<Index, T>& right)
      : left_(left), right_(right) {}

  template <class Room>
  int64_t make(int64_t row, const Room& room) {
    const auto entries = left_.row(row);
    int64_t most = 0;
    for (int64_t entry = 0; entry < entries.count; ++entry) {
      const auto others = right_.row(entries.columns[entry]);
      __builtin_prefetch(others.columns);
      __builtin_prefetch(others.values);
      most = std::min(most + others.count, right_.count());
    }
    ColumnTable<Index> table(most, slots_, columns_);
    sums_.assign(most + 1, {});
    for (int64_t entry = 0; entry < entries.count; ++entry) {
      const auto others = right_.row(entries.columns[entry]);
      const Doubled<T> factor = entries.values[entry];
      for (int64_t other = 0; other < others.count; ++other) {
        sums_[table.number_of(others.columns[other])] += factor * Doubled<T>(others.values[other]);
      }
    }
    const int64_t count = std::ssize(table.columns());
    const auto [columns, values] = room(count);
    std::ranges::copy(table.columns(), columns);
    hwy::VQSort(columns, count, hwy::SortAscending());
    for (int64_t entry = 0; entry < count; ++entry) {
      values[entry] = static_cast<T>(sums_[table.number_of(columns[entry])]);
    }
    return count;
  }

 private:
  const SparseMatrix<Index, T>& left_;
  const SparseMatrix<Index, T>& right_;
  std::vector<uint32_t> slots_;
  std::vector<Index> columns_;
  std::vector<Doubled<T>> sums_;
};

void sparse_product(Call& call) {
  visit_sparse(call, [&]<class Index, class T>() {
    const SparseMatrix<Index, T> left(call, 0);
    const SparseMatrix<Index, T> right(call, 3);
    const double per_row =
        static_cast<double>(right.count()) / static_cast<double>(right.rows() + 1);
    make_rows<RowProducts<Index, T>>(call, left, right,
                                     static_cast<double>(left.count()) * (per_row + 1));
  });
}

}  // namespace

void add_sparse_product(Kernels& kernels) { kernels.add("sparse_product", sparse_product); }

}  // namespace opdock::cpu
