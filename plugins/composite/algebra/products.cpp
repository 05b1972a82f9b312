// Products of matrices and of vectors.
#include "composites.hpp"
#include "plugins/composite/algebra/matrices.hpp"

namespace opdock::composites {
namespace {

bool is_exactly(const Scalar& factor, double number) {
  const od_value& value = factor.value();
  return real_of(value) == number && (value.tag != OD_TAG_COMPLEX || value.as.parts[1] == 0);
}

Tensor times(const Tensor& input, const Scalar& factor) {
  return is_exactly(factor, 1) && factor.value().tag == OD_TAG_INT ? input : input * factor;
}

/// `beta * input + alpha * multiply(left, right)`
template <class Multiply>
Tensor added_product(const Tensor& input, const Tensor& left, const Tensor& right,
                     const Scalar& beta, const Scalar& alpha, const Multiply& multiply) {
  // A product that is yet to be scaled may not fit a half type.
  const Tensor product =
      is_exactly(alpha, 1) ? widen(multiply(left, right)) : multiply(widen(left), widen(right));
  const Tensor addend = is_exactly(beta, 0) ? virtual_zeros(input.sizes(), product.dtype())
                                            : as(input, product.dtype());
  return narrowed(times(addend, beta) + times(product, alpha), input.dtype());
}

/// In the dtype that `sum` gives.
Tensor widened_to_sum(const Tensor& input) {
  return is_integer(input.dtype()) && input.dtype() != uint64 ? as(input, int64) : input;
}

Tensor summed_products(const Tensor& left, const Tensor& right) {
  if (left.rank() == 3 && right.rank() == 3 && left.size(0) == right.size(0)) {
    return tensor_dot(left, right, {{0, 2}, {0, 1}});
  }
  return ops::sum(bmm(widen(left), widen(right)), 0);
}

Tensor observation_weights(const Tensor& weights, const Tensor& samples, std::string_view name) {
  require(weights.rank() <= 1 && weights.count() == samples.size(1), name,
          " must have one element for each of the ", samples.size(1),
          " observations, and its shape is ", weights.sizes());
  ops::require_all(ops::logical_not(weights < 0), text(name, " must not be negative"));
  return as(ops::reshape(weights, -1), magnitude_dtype(samples.dtype()));
}

}  // namespace

Tensor mm(const Tensor& input, const Tensor& mat2) {
  require_exact_rank(input, 2, "the first matrix");
  require_exact_rank(mat2, 2, "the second matrix");
  return ops::matmul(input, mat2);
}

Tensor bmm(const Tensor& input_x, const Tensor& mat2) {
  require_rank(input_x, 2, "the first batch");
  require_rank(mat2, 2, "the second batch");
  return ops::matmul(input_x, mat2);
}

Tensor mv(const Tensor& mat, const Tensor& vec) {
  require_exact_rank(mat, 2, "mat");
  require_exact_rank(vec, 1, "vec");
  return ops::matmul(mat, vec);
}

Tensor ger(const Tensor& input, const Tensor& vec2) {
  require_exact_rank(input, 1, "the first vector");
  require_exact_rank(vec2, 1, "the second vector");
  return ops::expand_dims(input, 1) * vec2;
}

Tensor outer(const Tensor& input, const Tensor& vec2) {
  return ger(input.rank() == 1 ? input : ops::reshape(input, -1), vec2);
}

Tensor addmm(const Tensor& input, const Tensor& mat1, const Tensor& mat2, const Scalar& beta,
             const Scalar& alpha) {
  return added_product(input, mat1, mat2, beta, alpha, mm);
}

Tensor addmv(const Tensor& input, const Tensor& mat, const Tensor& vec, const Scalar& beta,
             const Scalar& alpha) {
  return added_product(input, mat, vec, beta, alpha, mv);
}

Tensor addr(const Tensor& x, const Tensor& vec1, const Tensor& vec2, const Scalar& beta,
            const Scalar& alpha) {
  return added_product(x, widen(vec1), widen(vec2), beta, alpha, ger);
}

Tensor baddbmm(const Tensor& input, const Tensor& batch1, const Tensor& batch2, const Scalar& beta,
               const Scalar& alpha) {
  return added_product(input, batch1, batch2, beta, alpha, bmm);
}

Tensor addbmm(const Tensor& input, const Tensor& batch1, const Tensor& batch2, const Scalar& beta,
              const Scalar& alpha) {
  return added_product(input, widened_to_sum(batch1), widened_to_sum(batch2), beta, alpha,
                       summed_products);
}

Tensor kron(const Tensor& input, const Tensor& other) {
  const int rank = std::max(input.rank(), other.rank());
  const Dims left = Dims::filled(rank - input.rank(), 1).append(input.sizes());
  const Dims right = Dims::filled(rank - other.rank(), 1).append(other.sizes());
  Dims left_spread;
  Dims right_spread;
  Dims sizes;
  for (int axis = 0; axis < rank; ++axis) {
    // Axes of size 1 are left out, or half the highest rank would be too many.
    if (left[axis] != 1) {
      left_spread.push_back(left[axis]);
      right_spread.push_back(1);
    }
    if (right[axis] != 1) {
      left_spread.push_back(1);
      right_spread.push_back(right[axis]);
    }
    sizes.push_back(product({left[axis], right[axis]}));
  }
  return ops::reshape(ops::reshape(input, left_spread) * ops::reshape(other, right_spread), sizes);
}

Tensor vecdot(const Tensor& x, const Tensor& y, int64_t axis) {
  const Tensor products = conjugated(widen(widened_to_sum(x))) * widen(widened_to_sum(y));
  return narrowed(ops::sum(products, axis), x.dtype());
}

Tensor cross(const Tensor& input, const Tensor& other, std::optional<int64_t> dim) {
  const Dims sizes = broadcast(input.sizes(), other.sizes());
  require(dim || sizes.contains(3), "no axis of shape ", sizes, " has size 3");
  const int64_t axis = distinct_axes(
      Dims{dim.value_or(std::ranges::find(sizes, 3) - sizes.begin())}, sizes.size(), "dim")[0];
  const int64_t from_last = axis - sizes.size();
  for (const Tensor& operand : {input, other}) {
    require(operand.rank() >= -from_last && operand.size(from_last) == 3,
            "the vectors must have 3 elements: the shapes are ", input.sizes(), " and ",
            other.sizes(), ", and the axis is ", axis);
  }
  const auto term = [&](int first, int second) {
    return widen(ops::narrow(input, from_last, first, 1)) *
           widen(ops::narrow(other, from_last, second, 1));
  };
  const auto component = [&](int first, int second) {
    return narrowed(term(first, second) - term(second, first), input.dtype());
  };
  return ops::cat({component(1, 2), component(2, 0), component(0, 1)}, axis);
}

Tensor adjoint(const Tensor& x) {
  require_rank(x, 2, "a matrix");
  return conjugated(ops::swapaxes(x, -2, -1));
}

Tensor trace(const Tensor& input) {
  require_exact_rank(input, 2, "input");
  return ops::reduce(matrix_diagonal(input), ReduceOperation::sum);
}

Tensor vander(const Tensor& x, std::optional<int64_t> n) {
  require_exact_rank(x, 1, "x");
  const int64_t count = n ? *n : x.size(0);
  const Tensor bases = ops::expand_dims(widen(widened_to_sum(x)), 1);
  const Tensor exponents = as((count - 1) - ops::iota(count), bases.dtype());
  return narrowed(ops::pow(bases, exponents), x.dtype());
}

Tensor cov(const Tensor& input, int64_t correction, const Tensor& fweights,
           const Tensor& aweights) {
  require(input.rank() <= 2, "input must have at most 2 axes, and its shape is ",
          input.view().sizes());
  const Tensor rows = input.rank() == 2 ? input : ops::reshape(input, {1, input.count()});
  // Integers may differ by less than float32 can tell.
  const Tensor samples = is_integer(input.dtype()) ? as(rows, float64) : widen(rows);
  const auto lost = static_cast<double>(correction);
  Tensor covariances;
  if (fweights || aweights) {
    const Tensor counts = fweights ? observation_weights(fweights, samples, "fweights") : Tensor();
    const Tensor shares = aweights ? observation_weights(aweights, samples, "aweights") : Tensor();
    const Tensor either = counts ? counts : shares;
    const Tensor weights = counts && shares ? counts * shares : either;
    const Tensor total = ops::sum(weights);
    const Tensor centred = samples - (ops::sum(samples * weights, 1, true) / total);
    const Tensor freedom =
        shares ? total - (ops::sum(weights * shares) * lost / total) : total - lost;
    covariances = ops::matmul(centred, adjoint(centred * weights)) / ops::maximum(freedom, 0);
  } else {
    const Tensor centred = samples - ops::mean(samples, 1, true);
    covariances = ops::matmul(centred, adjoint(centred)) /
                  std::max(static_cast<double>(samples.size(1)) - lost, 0.0);
  }
  return ops::squeeze(is_integer(input.dtype()) ? as(covariances, float32) : covariances);
}

}  // namespace opdock::composites
