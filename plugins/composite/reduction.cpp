#include "composites.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

DType sum_dtype(DType dtype) {
  return dtype == bool_ || (is_integer(dtype) && dtype != uint64) ? int64 : dtype;
}

Dims reduced_sizes(const Tensor& input, const Dims& axes, bool keep_dims) {
  Dims sizes;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (!axes.contains(axis) || keep_dims) {
      sizes.push_back(axes.contains(axis) ? 1 : input.size(axis));
    }
  }
  return sizes;
}

int64_t reduced_count(const Tensor& input, const Dims& axes) {
  return product(axes | std::views::transform([&](int64_t axis) { return input.size(axis); }));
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

Tensor argmax(const Tensor& input, std::optional<int64_t> dim, bool keepdim) {
  if (dim) {
    return ops::arg_reduce(input, Extreme::max, *dim, keepdim);
  }
  const Tensor index = ops::arg_reduce(ops::reshape(input, -1), Extreme::max, 0);
  return keepdim ? ops::reshape(index, Dims::filled(input.rank(), 1)) : index;
}

}  // namespace opdock::composites
