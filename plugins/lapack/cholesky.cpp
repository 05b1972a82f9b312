// The kernel of `cholesky_factor`.
#include "plugins/lapack/batch.hpp"
#include "plugins/lapack/kernels.hpp"
#include "plugins/lapack/openblas.hpp"

namespace opdock::lapack {
namespace {

template <class T>
void cholesky_by_loops(const Matrix<T>& matrix) {
  for (int64_t step = 0; step < matrix.rows; ++step) {
    const auto remainder = [&](int64_t row) {
      T rest = matrix[row][step];
      for (int64_t column = 0; column < step; ++column) {
        rest -= matrix[row][column] * conjugate(matrix[step][column]);
      }
      return rest;
    };
    const Real<T> root = std::sqrt(std::real(remainder(step)));
    matrix[step][step] = root;
    for (int64_t row = step + 1; row < matrix.rows; ++row) {
      matrix[row][step] = remainder(row) / root;
    }
  }
}

template <class T>
void cholesky_of_panel(const Matrix<T>& panel) {
  const Matrix<T> top = panel.block(0, 0, panel.columns);
  lapack_int info = 0;
  {
    const Turn turn;
    routine<T>(LAPACK_spotrf_base, LAPACK_dpotrf_base, LAPACK_cpotrf_base, LAPACK_zpotrf_base)(
        "U", Integer(top.rows), top.data, Integer(top.stride), &info, 1);
  }
  if (!succeeded(info)) {
    top[0][0] = 0;
  } else if (panel.rows > top.rows) {
    divide(panel.block(top.rows, 0), CblasRight, {.matrix = top, .adjoint = true});
  }
}

/// It leaves anything above the diagonal.
template <class T>
void cholesky_by_panels(const Team& team, const Matrix<T>& matrix) {
  const int64_t width = matrix.rows < 1024 ? 64 : 128;
  const auto factor = [&](int64_t first) {
    cholesky_of_panel(matrix.block(first, first, matrix.rows, width));
  };
  team.sweep(matrix, width, factor, [&](int64_t first, int64_t column, int64_t count) {
    const Matrix<T> below = matrix.block(column, first, matrix.rows, width);
    subtract_product(matrix.block(column, column, matrix.rows, count), {below},
                     {below.block(0, 0, count), true});
  });
}

template <class T>
class CholeskyFactor {
 public:
  explicit CholeskyFactor(Setup& setup)
      : batch_(setup, setup.input(0), {product_cost(setup.input(0), setup.input(0).size(-1)) / 6}) {
  }

  void run(Call& call) const {
    const TensorView input = call.input(0);
    batch_.for_each(call, input, "is not positive definite", [&](int64_t index, const Team& team) {
      const Matrix<T> matrix = batch_.matrix<T>(call.output(0), index);
      team.copy(batch_.matrix<T>(input, index), matrix);
      if (matrix.rows <= 2 * kSmallSide) {
        cholesky_by_loops(matrix);
      } else {
        cholesky_by_panels(team, matrix);
      }
      // The diagonal tells, since OpenBLAS does not report NaN.
      bool is_definite = true;
      for (int64_t row = 0; row < matrix.rows; ++row) {
        is_definite = is_definite && std::real(matrix[row][row]) > 0;
        std::fill(matrix[row] + row + 1, matrix[row] + matrix.columns, T());
      }
      return is_definite;
    });
  }

 private:
  Batch batch_;
};

}  // namespace

void add_cholesky(Kernels& kernels) { kernels.add<Typed<CholeskyFactor>>("cholesky_factor"); }

}  // namespace opdock::lapack
