// The ops that come from the LU and Cholesky factorisations.
#include "composites.hpp"
#include "plugins/composite/algebra/matrices.hpp"

namespace opdock::composites {
namespace {

Tensor solve_with_lu(const Tensor& factors, const Tensor& pivots, const Tensor& rhs) {
  require_rank(rhs, 2, "the right-hand side");
  require(rhs.size(-2) == factors.size(-1), "the right-hand side has shape ", rhs.sizes(),
          ", and must have as many rows as the matrix, of shape ", factors.sizes());
  const Tensor swapped = ops::swap_rows(rhs, pivots);
  return ops::solve_triangular(
      factors, ops::solve_triangular(factors, swapped, Triangle::unit_lower), Triangle::upper);
}

Tensor pivots_from_zero(const Tensor& factors, const Tensor& pivots) {
  require_rank(factors, 2, "LU_data");
  const int64_t steps = std::min(factors.size(-2), factors.size(-1));
  require(pivots.rank() >= 1 && pivots.size(-1) == steps, "LU_pivots must have ", steps,
          " pivots for each matrix, and its shape is ", pivots.sizes());
  return as(pivots, int64) - 1;
}

/// The sign and the logarithm of the magnitude, in float32 or wider.
std::tuple<Tensor, Tensor> determinant_parts(const Tensor& input) {
  require_square(input, "input");
  // Column by column, which changes no pivot, and spares a small column beside a large one.
  const Tensor wide = widen(input);
  const Tensor scales = scale_into_range(wide, {-2});
  const auto [factors, pivots] = ops::lu_factor(wide * scales);
  const Tensor diagonal = matrix_diagonal(factors);
  const Tensor logarithm =
      ops::sum(ops::log(ops::abs(diagonal)) - ops::log(ops::squeeze(scales, -2)), -1);
  const Tensor is_swapped = ops::ne(pivots, ops::iota(input.size(-1)));
  const Tensor signs = ops::sgn(ops::where(is_swapped, -diagonal, diagonal));
  // Adding zero clears the sign of a zero, which would choose the logarithm's other branch.
  return {ops::reduce(signs, ReduceOperation::prod, -1) + 0.0, logarithm};
}

}  // namespace

Tensor cholesky(const Tensor& input_x, bool upper) {
  require_square(input_x, "input_x");
  const auto turned = [&](const Tensor& matrix) {
    return upper ? ops::swapaxes(matrix, -2, -1) : matrix;
  };
  return narrowed(turned(ops::cholesky_factor(widen(turned(input_x)))), input_x.dtype());
}

Tensor cholesky_solve(const Tensor& input, const Tensor& input2, bool upper) {
  const Triangle triangle = upper ? Triangle::upper : Triangle::lower;
  const Tensor factor = widen(input2);
  const Tensor halfway = ops::solve_triangular(factor, widen(input), triangle, upper);
  return narrowed(ops::solve_triangular(factor, halfway, triangle, !upper), input.dtype());
}

Tensor inverse(const Tensor& input) {
  require_square(input, "input");
  const Tensor identity = ops::eye(input.size(-1), {}, widened(input.dtype()));
  return narrowed(matrix_solve(widen(input), identity, false), input.dtype());
}

Tensor matrix_solve(const Tensor& matrix, const Tensor& rhs, bool adjoint) {
  require_square(matrix, "matrix");
  require_rank(rhs, 2, "the right-hand side");
  const Tensor wide = widen(adjoint ? ops::adjoint(matrix) : matrix);
  const Tensor scale = scale_into_range(wide, {-2, -1});
  const auto [factors, pivots] = ops::lu_factor(wide * scale);
  return narrowed(solve_with_lu(factors, pivots, widen(rhs) * scale), rhs.dtype());
}

Tensor lu_solve(const Tensor& b, const Tensor& lu_data, const Tensor& lu_pivots) {
  require_square(lu_data, "LU_data");
  return narrowed(solve_with_lu(widen(lu_data), pivots_from_zero(lu_data, lu_pivots), widen(b)),
                  b.dtype());
}

std::tuple<Tensor, Tensor, Tensor> lu_unpack(const Tensor& lu_data, const Tensor& lu_pivots,
                                             bool unpack_data, bool unpack_pivots) {
  const Tensor pivots = pivots_from_zero(lu_data, lu_pivots);
  const int64_t rows = lu_data.size(-2);
  const int64_t steps = pivots.size(-1);
  require_shape(pivots, lu_data.sizes().slice(0, lu_data.rank() - 2).append(Dims{steps}),
                "LU_pivots");
  std::tuple<Tensor, Tensor, Tensor> results;
  auto& [permutation, lower, upper] = results;
  if (unpack_pivots) {
    // Any matrix that fits in memory has row numbers that float32 holds.
    const Tensor numbers = ops::iota(rows, float32);
    const Tensor column = ops::expand_dims(numbers, 1);
    const Tensor order = ops::swapaxes(ops::swap_rows(column, pivots), -2, -1);
    permutation = as(ops::equal(column, order), lu_data.dtype());
  }
  if (unpack_data) {
    const Tensor below = ops::tril(ops::narrow(lu_data, -1, 0, steps), -1);
    lower = ops::where(ops::equal(positions(rows, 0, 2), positions(steps, 1, 2)), 1, below);
    upper = ops::triu(ops::narrow(lu_data, -2, 0, steps));
  }
  return results;
}

std::tuple<Tensor, Tensor> slogdet(const Tensor& input) {
  const auto [sign, logarithm] = determinant_parts(input);
  return {narrowed(sign, input.dtype()), narrowed(logarithm, input.dtype())};
}

Tensor logdet(const Tensor& input) {
  const auto [sign, logarithm] = determinant_parts(input);
  return narrowed(ops::log(sign) + logarithm, input.dtype());
}

}  // namespace opdock::composites
