#include "composites.hpp"
#include "plugins/composite/sparse/arithmetic.hpp"

namespace opdock::composites {
namespace {

template <class Sparse>
void require_same_shape(const Sparse& left, const Sparse& right) {
  require(left.sizes() == right.sizes(), "the operands' shapes differ: ", left.sizes(), " and ",
          right.sizes());
}

/// `factor * matrix`, for a sum whose dtype is `dtype`.
CSRTensor scaled(const CSRTensor& matrix, const Operand& factor, DType dtype,
                 std::string_view name) {
  if (factor.value().tag == OD_TAG_INT && factor.value().as.integer == 1) {
    return matrix;
  }
  const Tensor values = as(matrix.values(), working_dtype(dtype));
  const Tensor given = factor.tensor();
  const Tensor products =
      given ? values * as(ops::csr_gather(matrix, given),
                          drops_kind(given.dtype(), dtype) ? given.dtype() : values.dtype())
            : values * factor;
  if (drops_kind(products.dtype(), dtype)) {
    fail(OD_INVALID_TYPE, name, " is of a wider kind than the matrices, which are ", dtype);
  }
  return matrix.with_values(products);
}

/// A COO tensor as a matrix whose columns are its positions. Each row is one range of those, so
/// that the rows can be worked on side by side.
CSRTensor as_ranges(const COOTensor& tensor, int64_t ranges) {
  Tensor positions = ops::coo_positions(tensor);
  Tensor values = tensor.values();
  if (!rises(positions)) {
    const auto [sorted, order] = ops::stable_sort(positions);
    positions = sorted;
    values = ops::gather(values, order, 0);
  }
  const int64_t count = product(tensor.sizes());
  const Tensor starts = ops::cat({ops::iota(ranges) * (count / ranges), ops::full(1, count)});
  return CSRTensor::unchecked({ops::search_sorted(positions, starts), positions, values},
                              {ranges, count});
}

Tensor coordinates_at(Tensor positions, const Dims& sizes, DType dtype) {
  std::vector<Tensor> coordinates(sizes.size());
  for (int axis = sizes.size() - 1; axis > 0; --axis) {
    const int64_t size = std::max<int64_t>(sizes[axis], 1);
    const Tensor rest = ops::floor_divide(positions, size);
    coordinates[axis] = positions - (rest * size);
    positions = rest;
  }
  coordinates.front() = positions;
  return joined_coordinates(coordinates, dtype);
}

Tensor is_negligible(const Tensor& values, const Operand& threshold) {
  const Tensor given = threshold.tensor();
  const Tensor limit = given ? single_value(given, given.dtype(), "thresh") : Tensor();
  if (!is_integer(values.dtype())) {
    return ops::abs(values) < (given ? Operand(limit) : threshold);
  }
  // Only an unsigned dtype holds the magnitude of the lowest integer.
  const Tensor sizes = as(is_signed(values.dtype()) ? ops::abs(as(values, int64)) : values, uint64);
  if (given && is_signed(given.dtype())) {
    return sizes < as(ops::maximum(limit, 0), uint64);
  }
  return sizes < (given ? Operand(limit) : threshold);
}

}  // namespace

CSRTensor csr_add(const CSRTensor& a, const CSRTensor& b, const Operand& alpha,
                  const Operand& beta) {
  require_matrix(a, "a");
  require_same_shape(a, b);
  const DType dtype = common_dtype(a.values(), b.values());
  return combine_matrices(ops::sparse_sum, scaled(a, alpha, dtype, "alpha"),
                          scaled(b, beta, dtype, "beta"), dtype);
}

COOTensor coo_add(const COOTensor& x1, const COOTensor& x2, const Operand& thresh) {
  require_same_shape(x1, x2);
  const int64_t ranges = length_of(x1.values()) < 4096 ? 1 : 64;
  const CSRTensor sum =
      combine_matrices(ops::sparse_sum, as_ranges(x1, ranges), as_ranges(x2, ranges),
                       common_dtype(x1.values(), x2.values()));
  Tensor positions = sum.indices();
  Tensor values = sum.values();
  const bool keeps_all = is_scalar(thresh.value()) && real_of(thresh.value()) <= 0;
  if (const Tensor dropped = keeps_all ? Tensor() : is_negligible(values, thresh);
      dropped && !is_none_set(dropped)) {
    const Tensor kept = true_places(ops::logical_not(dropped));
    positions = ops::gather(positions, kept, 0);
    values = ops::gather(values, kept, 0);
  }
  const DType index = common_index_dtype(x1.indices(), x2.indices());
  return COOTensor::unchecked({coordinates_at(positions, x1.sizes(), index), values}, x1.sizes());
}

}  // namespace opdock::composites
