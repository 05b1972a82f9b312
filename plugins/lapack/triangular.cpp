// The kernel of `solve_triangular`.
#include "opdock/args/primitives/factorizations.hpp"
#include "plugins/lapack/batch.hpp"
#include "plugins/lapack/kernels.hpp"
#include "plugins/lapack/openblas.hpp"

namespace opdock::lapack {
namespace {

template <class T>
bool runs_downward(const Triangular<T>& divisor) {
  return (divisor.half == CblasLower) != divisor.adjoint;
}

template <class T>
void solve_by_loops(const Matrix<T>& target, const Triangular<T>& divisor) {
  const auto element = [&](int64_t first, int64_t second) {
    return divisor.adjoint ? conjugate(divisor.matrix[second][first])
                           : divisor.matrix[first][second];
  };
  const bool is_downward = runs_downward(divisor);
  for (int64_t step = 0; step < target.rows; ++step) {
    const int64_t row = is_downward ? step : target.rows - 1 - step;
    const int64_t first_known = is_downward ? 0 : row + 1;
    for (int64_t known = first_known; known < first_known + step; ++known) {
      subtract_multiple(target[row], element(row, known), target[known], target.columns);
    }
    if (divisor.diagonal == CblasNonUnit) {
      const T pivot = element(row, row);
      std::for_each_n(target[row], target.columns, [&](T& value) { value /= pivot; });
    }
  }
}

/// In halves, so that nearly all the work is in products: OpenBLAS's own solver is slower.
template <class T>
void solve_by_halves(const Matrix<T>& target, const Triangular<T>& divisor) {
  constexpr int64_t kLeaf = 32;
  if (target.rows <= kLeaf || target.columns == 1) {
    divide(target, CblasLeft, divisor);
    return;
  }
  const int64_t middle = (target.rows + kLeaf) / (2 * kLeaf) * kLeaf;
  std::array parts{target.block(0, 0, middle), target.block(middle, 0)};
  std::array corners{divisor, divisor};
  corners[0].matrix = divisor.matrix.block(0, 0, middle, middle);
  corners[1].matrix = divisor.matrix.block(middle, middle);
  const Matrix<T> between = divisor.half == CblasLower
                                ? divisor.matrix.block(middle, 0, target.rows, middle)
                                : divisor.matrix.block(0, middle, middle);
  const size_t first = runs_downward(divisor) ? 0 : 1;
  solve_by_halves(parts[first], corners[first]);
  subtract_product(parts[1 - first], {between, divisor.adjoint}, {parts[first]});
  solve_by_halves(parts[1 - first], corners[1 - first]);
}

template <class T>
class SolveTriangular {
 public:
  explicit SolveTriangular(Setup& setup)
      : batch_(setup, setup.output(0), {product_cost(setup.output(0), setup.output(0).size(-2))}) {}

  void run(Call& call) const {
    const args::SolveTriangular arguments(call.args());
    const Triangle triangle = arguments.triangle();
    batch_.for_each(call, arguments.matrix(), "is singular", [&](int64_t index, const Team& team) {
      return solve(
          team,
          {batch_.matrix<T>(arguments.matrix(), index),
           triangle == Triangle::upper ? CblasUpper : CblasLower,
           triangle == Triangle::unit_lower ? CblasUnit : CblasNonUnit, arguments.adjoint()},
          batch_.matrix<T>(arguments.rhs(), index), batch_.matrix<T>(call.output(0), index));
    });
  }

 private:
  static bool solve(const Team& team, const Triangular<T>& divisor, const Matrix<T>& rhs,
                    const Matrix<T>& result) {
    bool uses_loops = result.rows <= kSmallSide && result.columns <= 4 * kSmallSide;
    for (int64_t row = 0; row < result.rows && divisor.diagonal == CblasNonUnit; ++row) {
      const T pivot = divisor.matrix[row][row];
      if (pivot == T()) {
        return false;
      }
      // OpenBLAS multiplies by its reciprocal, which would overflow.
      uses_loops = uses_loops || std::abs(std::real(pivot)) + std::abs(std::imag(pivot)) <
                                     std::numeric_limits<Real<T>>::min();
    }
    team.for_blocks(
        result.columns, result.columns < 1024 ? 64 : 192, [&](int64_t first, int64_t count) {
          const Matrix<T> target = result.some_columns(first, count);
          copy(rhs.some_columns(first, count), target);
          uses_loops ? solve_by_loops(target, divisor) : solve_by_halves(target, divisor);
        });
    return true;
  }

  Batch batch_;
};

}  // namespace

void add_triangular(Kernels& kernels) { kernels.add<Typed<SolveTriangular>>("solve_triangular"); }

}  // namespace opdock::lapack
