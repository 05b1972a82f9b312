#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/limits.hpp"
#include "plugins/composite/reduction/slices.hpp"

namespace opdock::composites {
namespace {

DType sum_dtype(DType dtype) {
  return dtype == bool_ || (is_integer(dtype) && dtype != uint64) ? int64 : dtype;
}

/// Rounded toward zero.
Tensor integer_mean(const Tensor& input, const Dims& axes, bool keep_dims) {
  const int64_t count = reduced_count(input, axes);
  if (bits_of(input.dtype()) < 64) {
    return as(ops::truncate_div(ops::sum(input, axes, keep_dims), count), input.dtype());
  }
  // No wider dtype holds the sum, so quotients and remainders are summed apart.
  const Tensor quotients = ops::floor_divide(input, count);
  const Tensor rest = ops::sum(input - (quotients * count), axes, keep_dims);
  const Tensor carry = ops::floor_divide(rest, count);
  const Tensor below = ops::sum(quotients, axes, keep_dims) + carry;
  return below + ops::logical_and(below < 0, ops::ne(carry * count, rest));
}

Tensor extreme(ReduceOperation operation, const Tensor& input, const Dims& axes, bool keep_dims,
               const Scalar& initial, const Tensor& where) {
  if (!initial) {
    require(!where, "where needs initial, for the slices in which it selects nothing");
    return ops::reduce(input, operation, axes, keep_dims);
  }
  if (reduced_count(input, axes) == 0) {
    return ops::full(reduced_sizes(input, axes, keep_dims), initial, input.dtype());
  }
  const Tensor start = ops::full({}, initial, input.dtype());
  const Tensor selected =
      where ? ops::where(ops::broadcast_to(where, input.sizes()), input, start) : input;
  const Tensor found = ops::reduce(selected, operation, axes, keep_dims);
  return operation == ReduceOperation::max ? ops::maximum(found, start)
                                           : ops::minimum(found, start);
}

}  // namespace

Tensor sum(const Tensor& input, const Dims& dim, bool keepdim, std::optional<DType> dtype) {
  return ops::reduce(as(input, dtype.value_or(sum_dtype(input.dtype()))), ReduceOperation::sum, dim,
                     keepdim);
}

Tensor mean(const Tensor& x, const Dims& axis, bool keep_dims) {
  if (is_integer(x.dtype())) {
    return integer_mean(x, axis, keep_dims);
  }
  return ops::reduce(x, ReduceOperation::mean, axis, keep_dims);
}

Tensor amax(const Tensor& input, const Dims& axis, bool keepdims, const Scalar& initial,
            const Tensor& where) {
  return extreme(ReduceOperation::max, input, axis, keepdims, initial, where);
}

Tensor amin(const Tensor& input, const Dims& axis, bool keepdims, const Scalar& initial,
            const Tensor& where) {
  return extreme(ReduceOperation::min, input, axis, keepdims, initial, where);
}

Tensor prod(const Tensor& input, const Dims& axis, bool keep_dims, std::optional<DType> dtype) {
  return ops::reduce(as(input, dtype.value_or(sum_dtype(input.dtype()))), ReduceOperation::prod,
                     axis, keep_dims);
}

Tensor all(const Tensor& input, const Dims& axis, bool keep_dims) {
  return prod(input, axis, keep_dims, bool_);
}

Tensor any(const Tensor& input, const Dims& axis, bool keep_dims) {
  return sum(input, axis, keep_dims, bool_);
}

Tensor count_nonzero(const Tensor& x, const Dims& axis, bool keep_dims, DType dtype) {
  const bool is_few = reduced_count(x, axis) <= INT32_MAX;
  const Tensor counts = sum(as(x, bool_), axis, keep_dims, is_few ? int32 : int64);
  if (!is_few || bits_of(dtype) < 32) {
    require_values_fit(counts, dtype, "a count");
  }
  return as(counts, dtype);
}

Tensor logsumexp(const Tensor& input, const Dims& dim, bool keepdim) {
  const Tensor peak =
      widen(ops::amax(input, dim, true, input.view().count() == 0 ? -kInfinity : Scalar()));
  // Subtracting an infinite peak would make NaN of a sum that is 0 or infinite.
  const Tensor shift = ops::where(ops::abs(peak) < kInfinity, peak, 0);
  return shaped(
      as(ops::log(ops::sum(ops::exp(widen(input) - shift), dim, true)) + shift, input.dtype()), dim,
      keepdim);
}

}  // namespace opdock::composites
