// The kernel of `sparse_product`: Gustavson's method, with a hash table for each row of the result.
// Its size follows the row's entries, and so nothing depends on the number of columns.
#include <hwy/contrib/sort/vqsort.h>

#include <bit>
#include <vector>

#include "plugins/cpu/running_sum.hpp"
#include "plugins/cpu/sparse/matrix.hpp"

namespace opdock::cpu {
namespace {

/// The sum for each distinct column of one row. Columns are numbered from 1 as they come.
template <class Index, class Sum>
class ColumnSums {
 public:
  void clear() {
    slots_.clear();
    count_ = 0;
    room_ = 0;
  }

  /// Makes room for `more` new columns.
  void reserve(int64_t more) {
    if (count_ + more > room_) [[unlikely]] {
      grow(count_ + more);
    }
  }

  Sum& operator[](Index column) {
    uint32_t& slot = slot_of(column);
    if (slot == 0) {
      columns_[++count_] = column;
      sums_[count_] = {};
      slot = static_cast<uint32_t>(count_);
    }
    return sums_[slot];
  }

  std::span<const Index> columns() const { return std::span(columns_).subspan(1, count_); }

 private:
  /// Each collision is a mispredicted branch, which costs more than clearing these slots does.
  static constexpr int64_t kSlotsPerColumn = 8;

  uint32_t& slot_of(Index column) {
    const uint64_t mask = slots_.size() - 1;
    size_t place = (static_cast<uint64_t>(column) * 0x9E3779B97F4A7C15) >> std::countl_zero(mask);
    while (slots_[place] != 0 && columns_[slots_[place]] != column) {
      place = (place + 1) & mask;
    }
    return slots_[place];
  }

  void grow(int64_t wanted) {
    require(wanted <= INT32_MAX, "a row of the result has too many entries");
    room_ = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(wanted)));
    slots_.assign(kSlotsPerColumn * room_, 0);
    columns_.resize(std::max<size_t>(columns_.size(), room_ + 1));
    sums_.resize(columns_.size());
    for (int64_t number = 1; number <= count_; ++number) {
      slot_of(columns_[number]) = static_cast<uint32_t>(number);
    }
  }

  std::vector<uint32_t> slots_;
  std::vector<Index> columns_{0};
  std::vector<Sum> sums_;
  int64_t count_ = 0;
  int64_t room_ = 0;
};

template <class Index, class T>
class RowProducts {
 public:
  RowProducts(const SparseMatrix<Index, T>& left, const SparseMatrix<Index, T>& right)
      : left_(left), right_(right) {}

  template <class Room>
  int64_t make(int64_t row, const Room& room) {
    // Past this many products, many may share a column, so the table grows only as it fills.
    constexpr int64_t kMostExpected = 512;
    const auto entries = left_.row(row);
    int64_t expected = 0;
    for (int64_t entry = 0; entry < entries.count && expected < kMostExpected; ++entry) {
      const auto others = right_.row(entries.columns[entry]);
      __builtin_prefetch(others.columns);
      __builtin_prefetch(others.values);
      expected += others.count;
    }
    sums_.clear();
    sums_.reserve(expected);
    for (int64_t entry = 0; entry < entries.count; ++entry) {
      const auto others = right_.row(entries.columns[entry]);
      const Doubled<T> factor = entries.values[entry];
      sums_.reserve(others.count);
      for (int64_t other = 0; other < others.count; ++other) {
        sums_[others.columns[other]] += factor * Doubled<T>(others.values[other]);
      }
    }
    const int64_t count = std::ssize(sums_.columns());
    const auto [columns, values] = room(count);
    std::ranges::copy(sums_.columns(), columns);
    hwy::VQSort(columns, count, hwy::SortAscending());
    for (int64_t entry = 0; entry < count; ++entry) {
      values[entry] = static_cast<T>(sums_[columns[entry]]);
    }
    return count;
  }

 private:
  const SparseMatrix<Index, T>& left_;
  const SparseMatrix<Index, T>& right_;
  ColumnSums<Index, Doubled<T>> sums_;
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
