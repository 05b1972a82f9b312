// Building sparse tensors from what a user gives.
#include "composites.hpp"
#include "plugins/composite/scatter/combining.hpp"
#include "plugins/composite/sparse/entries.hpp"

namespace opdock::composites {
namespace {

/// One entry for each position, in order.
struct Distinct {
  Tensor firsts;  // The number of the first given entry at each.
  Tensor values;
};

/// None if no position comes twice.
std::optional<Distinct> sum_repeats(const Tensor& positions, const Tensor& values) {
  if (rises(positions)) {
    return std::nullopt;
  }
  const auto [sorted, order] = ops::stable_sort(positions);
  const Tensor previous = ops::slice_axis(ops::cat({ops::full(1, -1), sorted}), 0, 0, -1);
  const Tensor repeats = true_places(ops::equal(sorted, previous));
  if (length_of(repeats) == 0) {
    return std::nullopt;
  }
  const Tensor is_first = ops::ne(sorted, previous);
  const Tensor firsts = ops::gather(order, true_places(is_first), 0);
  const Tensor numbers = ops::scan(as(is_first, int64), ScanOperation::sum, 0) - 1;
  return Distinct{
      firsts,
      combine_along(ops::gather(values, firsts, 0), ops::gather(numbers, repeats, 0),
                    ops::gather(values, ops::gather(order, repeats, 0), 0), 0, Combination::add)};
}

void require_within(const Tensor& coordinates, int64_t axis, const Dims& sizes) {
  ops::require_all(ops::logical_and(coordinates >= 0, coordinates < sizes[axis]),
                   text("indices has a coordinate outside axis ", axis, " of shape ", sizes));
}

void require_row_bounds(const Tensor& indptr, int64_t count) {
  ops::require_all(ops::equal(ops::slice_axis(indptr, 0, 0, 1), 0), "indptr must start with 0");
  ops::require_all(ops::slice_axis(indptr, 0, 1) >= ops::slice_axis(indptr, 0, 0, -1),
                   "indptr must not decrease");
  ops::require_all(ops::equal(ops::slice_axis(indptr, 0, -1), count),
                   text("indptr must end with the number of entries, which is ", count));
}

}  // namespace

COOTensor make_coo(const Tensor& indices, const Tensor& values, const Shape& shape) {
  const Dims sizes = shape.sizes();
  const COOTensor given =
      COOTensor::unchecked({as(indices, index_dtype(indices.dtype(), sizes)), values}, sizes);
  const Tensor positions = ops::coo_positions(given);
  for (int64_t axis = 0; const Tensor& coordinates : coordinates_of(given)) {
    require_within(coordinates, axis++, sizes);
  }
  const auto distinct = sum_repeats(positions, values);
  return distinct
             ? COOTensor::unchecked(
                   {ops::gather(given.indices(), distinct->firsts, 0), distinct->values}, sizes)
             : given;
}

CSRTensor make_csr(const Tensor& indptr, const Tensor& indices, const Tensor& values,
                   const Shape& shape) {
  require_vector(indptr, "indptr");
  require_vector(indices, "indices");
  require_row_bounds(indptr, length_of(indices));
  const Dims sizes = shape.sizes();
  const DType dtype = index_dtype(indptr.dtype() == int64 ? int64 : indices.dtype(), sizes);
  CSRTensor given = CSRTensor::unchecked({as(indptr, dtype), as(indices, dtype), values}, sizes);
  const std::vector<Tensor> coordinates = coordinates_of(given);
  require_within(indices, 1, sizes);
  const auto distinct = sum_repeats(positions_in(sizes, coordinates), values);
  if (!distinct) {
    return given;
  }
  const Tensor rows = ops::gather(coordinates[0], distinct->firsts, 0);
  return CSRTensor::unchecked({as(row_bounds(rows, sizes[0]), dtype),
                               ops::gather(given.indices(), distinct->firsts, 0), distinct->values},
                              sizes);
}

}  // namespace opdock::composites
