// The ops that come from the QR and singular value decompositions, and eigenvalues.
#include "composites.hpp"
#include "plugins/composite/algebra/matrices.hpp"
#include "plugins/composite/algebra/norms.hpp"

namespace opdock::composites {
namespace {

/// A tolerance for each matrix, with an axis for its singular values.
Tensor tolerance_of(const Operand& given, DType dtype, std::string_view name) {
  const Tensor tensor = given.tensor();
  if (tensor ? is_complex(tensor.dtype()) : given.value().tag == OD_TAG_COMPLEX) {
    fail(OD_INVALID_TYPE, name, " must be real");
  }
  return tensor ? ops::expand_dims(as(tensor, dtype), -1) : single_value(given, dtype, name);
}

Tensor from_lower_triangle(const Tensor& input) {
  require_square(input, "a Hermitian matrix");
  const Tensor row = positions(input.size(-1), 0, 2);
  const Tensor column = positions(input.size(-1), 1, 2);
  return ops::where(row > column, input,
                    ops::where(row < column, adjoint(input), ops::real(input)));
}

/// Each matrix's inverse, or infinities if it has none.
Tensor inverse_or_infinity(const Tensor& input) {
  const auto [factors, pivots] = ops::lu_factor(input);
  const Tensor has_zero =
      ops::reduce(ops::equal(matrix_diagonal(factors), 0), ReduceOperation::sum, -1, true);
  const Tensor is_singular = ops::expand_dims(has_zero, -1);
  const Tensor identity = ops::eye(input.size(-1), {}, input.dtype());
  return ops::where(is_singular, kInfinity,
                    lu_solve(identity, ops::where(is_singular, identity, factors), pivots + 1));
}

}  // namespace

std::tuple<Tensor, Tensor> geqrf(const Tensor& input) {
  const auto [reflectors, scales] = ops::qr_factor(widen(input));
  return {narrowed(reflectors, input.dtype()), narrowed(scales, input.dtype())};
}

Tensor orgqr(const Tensor& input, const Tensor& input2) {
  require_rank(input, 2, "input");
  require(input.size(-2) >= input.size(-1),
          "input must have at least as many rows as columns, and its shape is ", input.sizes());
  const Tensor identity = ops::eye(input.size(-2), input.size(-1), widened(input.dtype()));
  return narrowed(ops::apply_reflectors(widen(input), widen(input2), identity), input.dtype());
}

Tensor ormqr(const Tensor& input, const Tensor& tau, const Tensor& other, bool left,
             bool transpose) {
  require_rank(input, 2, "input");
  require_rank(other, 2, "other");
  require(other.size(left ? -2 : -1) == input.size(-2), "other must have ", input.size(-2),
          left ? " rows" : " columns", ", and its shape is ", other.sizes());
  const auto turned = [&](const Tensor& matrix) { return left ? matrix : adjoint(matrix); };
  const Tensor product =
      ops::apply_reflectors(widen(input), widen(tau), turned(widen(other)), transpose == left);
  return narrowed(turned(product), input.dtype());
}

std::tuple<Tensor, Tensor, Tensor> svd(const Tensor& input, bool full_matrices, bool compute_uv) {
  const SingularVectors extent = full_matrices ? SingularVectors::full : SingularVectors::reduced;
  const auto [values, left, right] =
      ops::svd_factor(widen(input), compute_uv ? extent : SingularVectors::omitted);
  const DType dtype = input.dtype();
  if (!compute_uv) {
    return {narrowed(values, dtype), {}, {}};
  }
  return {narrowed(values, dtype), narrowed(left, dtype), narrowed(adjoint(right), dtype)};
}

Tensor pinv(const Tensor& x, const Operand& atol, const Operand& rtol, bool hermitian) {
  require_rank(x, 2, "x");
  const Tensor input = widen(hermitian ? from_lower_triangle(x) : x);
  const Tensor scale = scale_into_range(input, {-2, -1});
  const auto [values, left, right] = ops::svd_factor(input * scale, SingularVectors::reduced);
  const DType real = values.dtype();
  const double noise = static_cast<double>(std::max(x.size(-2), x.size(-1))) *
                       (real == float64 ? std::numeric_limits<double>::epsilon()
                                        : double{std::numeric_limits<float>::epsilon()});
  const Tensor absolute = tolerance_of(atol ? atol : Operand(0), real, "atol");
  const Tensor relative =
      rtol ? tolerance_of(rtol, real, "rtol") : as(ops::logical_not(absolute > 0), real) * noise;
  const Tensor threshold = ops::maximum(absolute * ops::squeeze(scale, -1),
                                        relative * ops::slice_axis(values, -1, 0, 1));
  const Tensor reciprocals = ops::where(values <= threshold, 0, 1 / values);
  const Tensor scaled = adjoint(right) * ops::expand_dims(reciprocals, -2);
  return narrowed(ops::matmul(scaled, adjoint(left)) * scale, x.dtype());
}

Tensor cond(const Tensor& a, const Any& p) {
  const NormOrder order(p, "p");
  require_rank(a, 2, "A");
  require(a.size(-2) > 0 && a.size(-1) > 0, "an empty matrix has no condition number");
  const Tensor wide = widen(a);
  const Tensor input = wide * scale_into_range(wide, {-2, -1});
  const DType dtype = magnitude_dtype(a.dtype());
  if (order.kind == NormOrder::Kind::unspecified || order.is(2)) {
    const Tensor values = std::get<0>(ops::svd_factor(input, SingularVectors::omitted));
    const Tensor least = ops::index_axis(values, -1, -1);
    const Tensor ratio =
        ops::where(ops::equal(least, 0), kInfinity, ops::index_axis(values, -1, 0) / least);
    return as(order.power > 0 ? ratio : 1 / ratio, dtype);
  }
  require_square(a, "A");
  const Tensor inverted = inverse_or_infinity(input);
  const Tensor is_singular = ops::reduce(ops::isinf(inverted), ReduceOperation::sum, {-2, -1});
  const Tensor product = matrix_norm(input, order) * matrix_norm(inverted, order);
  return as(ops::where(is_singular, kInfinity, product), dtype);
}

Tensor eigvals(const Tensor& a) { return ops::eigenvalues(widen(a)); }

}  // namespace opdock::composites
