// The kernel of `sparse_product`: Gustavson's method, with a hash table for each row of the result.
// Its size follows the row's products, and so nothing depends on the number of columns.
#include <hwy/contrib/sort/vqsort.h>

#include <bit>
#include <vector>

#include "plugins/cpu/running_sum.hpp"
#include "plugins/cpu/sparse/matrix.hpp"

namespace opdock::cpu {
namespace {

/// Numbers the distinct columns of one row in the order that they come.
template <class Index>
class ColumnTable {
 public:
  /// Empties it, with room for `most` columns.
  void reset(int64_t most) {
    const uint64_t size = std::bit_ceil(static_cast<uint64_t>(kSparseness * most) + 2);
    shift_ = std::countl_zero(size) + 1;
    slots_.assign(size, 0);
    columns_.resize(std::max<size_t>(columns_.size(), most + 1));
    count_ = 0;
  }

  int64_t number_of(Index column) {
    const size_t mask = slots_.size() - 1;
    size_t place = (static_cast<uint64_t>(column) * 0x9E3779B97F4A7C15) >> shift_;
    // An empty slot points to the column that is sought, so one test ends a search either way.
    columns_[0] = column;
    while (columns_[slots_[place]] != column) {
      place = (place + 1) & mask;
    }
    if (slots_[place] == 0) {
      slots_[place] = static_cast<Index>(++count_);
      columns_[count_] = column;
    }
    return slots_[place] - 1;
  }

  std::span<const Index> columns() const {
    return {columns_.data() + 1, columns_.data() + 1 + count_};
  }

 private:
  /// Each collision is a mispredicted branch, which costs more than clearing these slots does.
  static constexpr int64_t kSparseness = 4;

  std::vector<Index> slots_;
  std::vector<Index> columns_;
  int shift_ = 0;
  int64_t count_ = 0;
};

template <class Index, class T>
class RowProducts {
 public:
  RowProducts(const SparseMatrix<Index, T>& left, const SparseMatrix<Index, T>& right)
      : left_(left), right_(right) {}

  int64_t count(int64_t row) {
    const auto entries = left_.row(row);
    int64_t products = 0;
    for (int64_t entry = 0; entry < entries.count; ++entry) {
      products += right_.row(entries.columns[entry]).count;
    }
    table_.reset(std::min(products, right_.count()));
    for_products(row, [&](Index column, T /*left*/, T /*right*/) { table_.number_of(column); });
    return std::ssize(table_.columns());
  }

  void write(int64_t row, std::span<Index> columns, T* values) {
    table_.reset(std::ssize(columns));
    sums_.assign(columns.size(), {});
    for_products(row, [&](Index column, Doubled<T> left, Doubled<T> right) {
      sums_[table_.number_of(column)] += left * right;
    });
    std::ranges::copy(table_.columns(), columns.begin());
    hwy::VQSort(columns.data(), columns.size(), hwy::SortAscending());
    for (const Index column : columns) {
      *values++ = static_cast<T>(sums_[table_.number_of(column)]);
    }
  }

 private:
  template <class Visit>
  void for_products(int64_t row, const Visit& visit) const {
    const auto entries = left_.row(row);
    for (int64_t entry = 0; entry < entries.count; ++entry) {
      const auto others = right_.row(entries.columns[entry]);
      for (int64_t other = 0; other < others.count; ++other) {
        visit(others.columns[other], entries.values[entry], others.values[other]);
      }
    }
  }

  const SparseMatrix<Index, T>& left_;
  const SparseMatrix<Index, T>& right_;
  ColumnTable<Index> table_;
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
