// Sharing a batch of matrices, or the columns of a large one, among the host's threads. Blocks
// depend on sizes alone, so the results' bits do not depend on the thread count.
#pragma once

#include <atomic>
#include <limits>

#include "opdock/plugin.hpp"
#include "plugins/lapack/matrix.hpp"

namespace opdock::lapack {

/// Up to this many rows, plain loops are done before a call of the library has begun.
inline constexpr int64_t kSmallSide = 12;

inline void require_indexable(double count, TensorView matrices) {
  if (count > std::numeric_limits<int32_t>::max()) {
    fail(OD_UNSUPPORTED, "a matrix of ", matrices.size(-2), " by ", matrices.size(-1),
         " is too large for LAPACK's 32-bit integers");
  }
}

/// What works on one matrix: one thread or all of them, and memory of their own.
class Team {
 public:
  Team(const Call* call, std::byte* scratch) : call_(call), scratch_(scratch) {}

  template <class T>
  T* scratch() const {
    return static_cast<T*>(static_cast<void*>(scratch_));
  }

  /// Calls `body(first, width)` for the blocks that make up `count` columns or rows.
  template <class Body>
  void for_blocks(int64_t count, int64_t width, const Body& body) const {
    const auto task = [&](int64_t block, int /*worker*/) {
      body(block * width, std::min(width, count - (block * width)));
    };
    if (call_ != nullptr && count > width) {
      call_->parallel_for((count + width - 1) / width, task);
      return;
    }
    for (int64_t block = 0; block * width < count; ++block) {
      task(block, 0);
    }
  }

  template <class T>
  void copy(const Matrix<T>& from, const Matrix<T>& to) const {
    constexpr int64_t kRows = 64;
    for_blocks(from.rows, kRows, [&](int64_t first, int64_t rows) {
      lapack::copy(from.block(first, 0, rows), to.block(first, 0, rows));
    });
  }

  /// Factors a matrix in panels of `width` columns. `factor(first)` does one panel, and
  /// `update(first, column, count)` applies that to columns on its right. The next panel is
  /// factored while the other threads still update, or they would all wait for it.
  template <class T, class Factor, class Update>
  void sweep(const Matrix<T>& matrix, int64_t width, const Factor& factor,
             const Update& update) const {
    factor(0);
    for (int64_t first = 0; first < matrix.steps(); first += width) {
      const int64_t next = std::min(first + width, matrix.steps());
      for_blocks(matrix.columns - next, width, [&](int64_t offset, int64_t count) {
        update(first, next + offset, count);
        if (offset == 0 && next < matrix.steps()) {
          factor(next);
        }
      });
    }
  }

 private:
  const Call* call_;  // Null if the other threads have matrices of their own.
  std::byte* scratch_;
};

/// The matrices of a call, whose operands are contiguous and may broadcast.
class Batch {
 public:
  /// What one matrix needs.
  struct Cost {
    double multiplications = 0;
    size_t scratch_bytes = 0;
    bool is_divisible = true;  // Whether a team can use several threads.
  };

  /// `matrices` is an operand or a result that has the whole batch.
  Batch(Setup& setup, TensorView matrices, const Cost& cost)
      : sizes_(matrices.sizes().slice(0, matrices.rank() - 2)),
        count_(product(sizes_)),
        scratch_stride_((cost.scratch_bytes + kLine - 1) / kLine * kLine) {
    constexpr double kOverhead = 500;
    constexpr double kTask = 50'000;
    constexpr double kWorthDividing = 500'000;
    for (const od_value& argument : setup.args()) {
      if (const TensorView operand = tensor_of(argument); operand && operand.rank() >= 2) {
        require_indexable(static_cast<double>(operand.size(-2) * operand.size(-1)), operand);
      }
    }
    per_task_ = static_cast<int64_t>(kTask / (cost.multiplications + kOverhead)) + 1;
    divides_ =
        cost.is_divisible && cost.multiplications > kWorthDividing && count_ < setup.thread_count();
    const int64_t tasks = divides_ ? 1 : (count_ + per_task_ - 1) / per_task_;
    has_scratch_per_task_ = tasks < setup.thread_count();
    scratch_ = setup.reserve_scratch(
        std::max(kLine, scratch_stride_ * std::min<int64_t>(tasks, setup.thread_count())));
  }

  /// Calls `body(index, team)` for each matrix.
  template <class Body>
  void for_each(const Call& call, const Body& body) const {
    const int64_t per_task = divides_ ? count_ : per_task_;
    call.parallel_for((count_ + per_task - 1) / per_task, [&](int64_t task, int worker) {
      const size_t slot = has_scratch_per_task_ ? task : worker;
      const Team team(divides_ ? &call : nullptr,
                      call.scratch(scratch_ + (slot * scratch_stride_)));
      for (int64_t index = task * per_task; index < std::min(count_, (task + 1) * per_task);
           ++index) {
        body(index, team);
      }
    });
  }

  /// The same for a body that gives whether it succeeded. The error names the first matrix of
  /// `blamed` for which it did not.
  template <class Body>
  void for_each(const Call& call, TensorView blamed, const char* fault, const Body& body) const {
    std::atomic<int64_t> failed = INT64_MAX;
    for_each(call, [&](int64_t index, const Team& team) {
      if (!body(index, team)) {
        const int64_t own = position(blamed, 2, index);
        for (int64_t seen = failed; own < seen && !failed.compare_exchange_weak(seen, own);) {
        }
      }
    });
    if (failed != INT64_MAX) {
      fail(OD_INVALID_ARGUMENT, name_of(blamed, failed), " ", fault);
    }
  }

  template <class T>
  Matrix<T> matrix(TensorView tensor, int64_t index) const {
    const int64_t rows = tensor.size(-2);
    const int64_t columns = tensor.size(-1);
    return {tensor.data<T>() + (position(tensor, 2, index) * rows * columns), rows, columns};
  }

  template <class T>
  std::span<T> vector(TensorView tensor, int64_t index) const {
    const int64_t size = tensor.size(-1);
    return {tensor.data<T>() + (position(tensor, 1, index) * size), static_cast<size_t>(size)};
  }

 private:
  static constexpr size_t kLine = 64;

  /// Which of a tensor's items, of `item_rank` axes each, goes with an index of the batch.
  int64_t position(TensorView tensor, int item_rank, int64_t index) const {
    const int rank = tensor.rank() - item_rank;
    int64_t own_count = 1;
    for (int axis = 0; axis < rank; ++axis) {
      own_count *= tensor.size(axis);
    }
    if (own_count == count_ || own_count == 1) {
      return own_count == 1 ? 0 : index;
    }
    int64_t own = 0;
    int64_t stride = 1;
    for (int back = 1; back <= rank; ++back) {
      const int64_t size = sizes_[sizes_.size() - back];
      own += tensor.size(rank - back) == 1 ? 0 : index % size * stride;
      stride *= tensor.size(rank - back);
      index /= size;
    }
    return own;
  }

  static std::string name_of(TensorView matrices, int64_t own) {
    Dims place = Dims::filled(matrices.rank() - 2, 0);
    for (int axis = place.size() - 1; axis >= 0; --axis) {
      place[axis] = own % matrices.size(axis);
      own /= matrices.size(axis);
    }
    return place.empty() ? "the matrix" : text("matrix ", place, " of the batch");
  }

  Dims sizes_;
  int64_t count_;
  size_t scratch_stride_;
  size_t scratch_ = 0;
  int64_t per_task_ = 1;
  bool divides_ = false;
  bool has_scratch_per_task_ = false;
};

/// The multiplications in a product of a matrix and `depth` columns, which may overflow an integer.
inline double product_cost(TensorView matrices, int64_t depth) {
  return static_cast<double>(matrices.size(-2) * matrices.size(-1)) * static_cast<double>(depth);
}

inline int64_t steps_of(TensorView matrices) {
  return std::min(matrices.size(-2), matrices.size(-1));
}

}  // namespace opdock::lapack
