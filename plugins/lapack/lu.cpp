// The kernels of `lu_factor` and `swap_rows`.
#include "opdock/args/primitives/factorizations.hpp"
#include "plugins/lapack/batch.hpp"
#include "plugins/lapack/kernels.hpp"
#include "plugins/lapack/openblas.hpp"

namespace opdock::lapack {
namespace {

constexpr int64_t kWidestLuPanel = 128;

/// As LAPACK compares pivots.
template <class T>
Real<T> pivot_size(T value) {
  return kIsComplex<T> ? std::abs(std::real(value)) + std::abs(std::imag(value))
                       : std::abs(std::real(value));
}

template <class T>
void swap_two_rows(const Matrix<T>& matrix, int64_t row, int64_t other) {
  if (row != other) {
    std::swap_ranges(matrix[row], matrix[row] + matrix.columns, matrix[other]);
  }
}

template <class T>
void apply_swaps(const Matrix<T>& matrix, const int64_t* pivots, int64_t first, int64_t last) {
  for (int64_t row = first; row < last; ++row) {
    swap_two_rows(matrix, row, pivots[row]);
  }
}

template <class T>
void lu_by_loops(const Matrix<T>& matrix, int64_t* pivots) {
  for (int64_t step = 0; step < matrix.steps(); ++step) {
    int64_t best = step;
    Real<T> largest = pivot_size(matrix[step][step]);
    for (int64_t row = step + 1; row < matrix.rows; ++row) {
      const Real<T> size = pivot_size(matrix[row][step]);
      best = size > largest ? row : best;
      largest = std::max(largest, size);
    }
    pivots[step] = best;
    swap_two_rows(matrix, step, best);
    const T pivot = largest == 0 ? T(1) : matrix[step][step];
    for (int64_t row = step + 1; row < matrix.rows; ++row) {
      matrix[row][step] /= pivot;
      subtract_multiple(matrix[row] + step + 1, matrix[row][step], matrix[step] + step + 1,
                        matrix.columns - step - 1);
    }
  }
}

template <class T>
void lu_of_panel(const Matrix<T>& panel, int64_t* pivots, T* scratch) {
  const Matrix<T> turned(scratch, panel.columns, panel.rows);
  transpose(panel, turned);
  std::array<lapack_int, kWidestLuPanel> from_one{};
  lapack_int info = 0;
  const Turn turn;
  routine<T>(LAPACK_sgetrf, LAPACK_dgetrf, LAPACK_cgetrf, LAPACK_zgetrf)(
      Integer(panel.rows), Integer(panel.columns), turned.data, Integer(turned.stride),
      from_one.data(), &info);
  for (int64_t step = 0; step < panel.columns; ++step) {
    // OpenBLAS multiplies by a pivot's reciprocal, which must be normal too.
    const Real<T> size = pivot_size(turned[step][step]);
    if (size != 0 && !(std::isnormal(size) && std::isnormal(1 / size))) {
      lu_by_loops(panel, pivots);
      return;
    }
    pivots[step] = from_one[step] - 1;
  }
  transpose(turned, panel);
}

template <class T>
void lu_by_panels(const Team& team, const Matrix<T>& matrix, int64_t* pivots, int64_t width) {
  const auto end_of = [&](int64_t first) { return std::min(first + width, matrix.steps()); };
  const auto factor = [&](int64_t first) {
    const int64_t end = end_of(first);
    lu_of_panel(matrix.block(first, first, matrix.rows, end - first), pivots + first,
                team.scratch<T>());
    std::for_each(pivots + first, pivots + end, [&](int64_t& pivot) { pivot += first; });
  };
  team.sweep(matrix, width, factor, [&](int64_t first, int64_t column, int64_t count) {
    const int64_t end = end_of(first);
    const Matrix<T> target = matrix.some_columns(column, count);
    const Matrix<T> panel = matrix.some_columns(first, end - first);
    const Matrix<T> top = target.block(first, 0, end - first);
    apply_swaps(target, pivots, first, end);
    divide(top, CblasLeft, {panel.block(first, 0, end - first), CblasLower, CblasUnit});
    if (end < matrix.rows) {
      subtract_product(target.block(end, 0), {panel.block(end, 0)}, {top});
    }
  });
  team.for_blocks(matrix.steps(), width, [&](int64_t first, int64_t count) {
    apply_swaps(matrix.some_columns(first, count), pivots, first + count, matrix.steps());
  });
}

template <class T>
class LuFactor {
 public:
  explicit LuFactor(Setup& setup) : LuFactor(setup, args::LuFactor(setup.args()).input()) {}

  void run(Call& call) const {
    batch_.for_each(call, [&](int64_t index, const Team& team) {
      const Matrix<T> matrix = batch_.matrix<T>(call.output(0), index);
      int64_t* pivots = batch_.vector<int64_t>(call.output(1), index).data();
      team.copy(batch_.matrix<T>(call.input(0), index), matrix);
      if (matrix.rows <= kSmallSide) {
        lu_by_loops(matrix, pivots);
      } else {
        lu_by_panels(team, matrix, pivots, width_);
      }
    });
  }

 private:
  LuFactor(Setup& setup, TensorView input)
      : width_(std::min(steps_of(input), steps_of(input) < 1024 ? 64 : kWidestLuPanel)),
        batch_(setup, input,
               {product_cost(input, steps_of(input)) / 3, sizeof(T) * input.size(-2) * width_}) {}

  int64_t width_;
  Batch batch_;
};

template <class T>
class SwapRows {
 public:
  explicit SwapRows(Setup& setup)
      : batch_(setup, setup.output(0), {product_cost(setup.output(0), 4)}) {}

  void run(Call& call) const {
    const args::SwapRows arguments(call.args());
    const int64_t rows = arguments.input().size(-2);
    for (const int64_t pivot : call.input<int64_t>(1)) {
      if (pivot < 0 || pivot >= rows) {
        fail(OD_OUT_OF_RANGE, "a pivot is not one of the ", rows, " rows");
      }
    }
    batch_.for_each(call, [&](int64_t index, const Team& team) {
      const Matrix<T> matrix = batch_.matrix<T>(call.output(0), index);
      const std::span pivots = batch_.vector<int64_t>(arguments.pivots(), index);
      team.copy(batch_.matrix<T>(arguments.input(), index), matrix);
      team.for_blocks(matrix.columns, kWidth, [&](int64_t first, int64_t count) {
        apply_swaps(matrix.some_columns(first, count), pivots.data(), 0, std::ssize(pivots));
      });
    });
  }

 private:
  static constexpr int64_t kWidth = 512;

  Batch batch_;
};

}  // namespace

void add_lu(Kernels& kernels) {
  kernels.add<Typed<LuFactor>>("lu_factor");
  kernels.add<Typed<SwapRows>>("swap_rows");
}

}  // namespace opdock::lapack
