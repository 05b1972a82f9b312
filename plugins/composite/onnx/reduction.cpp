#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/limits.hpp"

namespace opdock::composites {
namespace {

Tensor largest(const Tensor& input, const Dims& axes, bool keep_dims) {
  return ops::amax(input, axes, keep_dims,
                   input.view().count() == 0 ? lowest(input.dtype()) : Scalar());
}

Tensor smallest(const Tensor& input, const Dims& axes, bool keep_dims) {
  return ops::amin(input, axes, keep_dims,
                   input.view().count() == 0 ? highest(input.dtype()) : Scalar());
}

Tensor as_real(const Tensor& input) {
  return is_floating(input.dtype()) ? widen(input) : as(input, float64);
}

Tensor widely_reduced(const Tensor& input, OnnxReduction reduction, const Dims& axes,
                      bool keep_dims) {
  switch (reduction) {
    case OnnxReduction::max:
      return largest(input, axes, keep_dims);
    case OnnxReduction::min:
      return smallest(input, axes, keep_dims);
    case OnnxReduction::l1:
      return ops::sum(ops::abs(input), axes, keep_dims);
    case OnnxReduction::l2:
      return ops::sqrt(ops::sum(ops::square(as_real(input)), axes, keep_dims));
    case OnnxReduction::sum_square:
      return ops::sum(ops::square(widen(input)), axes, keep_dims);
    case OnnxReduction::log_sum:
      return ops::log(ops::sum(as_real(input), axes, keep_dims));
    case OnnxReduction::log_sum_exp:
      break;
  }
  return ops::logsumexp(as_real(input), axes, keep_dims);
}

}  // namespace

Tensor onnx_reduce(const Tensor& input, OnnxReduction reduction, const Dims& axes, bool keep_dims) {
  return as(widely_reduced(input, reduction, axes, keep_dims), input.dtype());
}

Tensor onnx_last_extreme(const Tensor& input, Extreme extreme, int64_t axis, bool keep_dims) {
  const Tensor reversed = ops::slice_axis(input, axis, {}, {}, -1);
  return (input.size(axis) - 1) - ops::arg_reduce(reversed, extreme, axis, keep_dims);
}

Tensor onnx_softmax(const Tensor& input, int64_t axis, bool to_last, bool logarithm) {
  if (to_last && axis < input.rank() - 1) {
    return ops::reshape(onnx_softmax(ops::onnx_flatten(input, axis), 1, false, logarithm),
                        input.sizes());
  }
  return logarithm ? ops::log_softmax(input, axis) : ops::softmax(input, axis);
}

Tensor onnx_scan(const Tensor& input, int64_t axis, bool multiplies, bool exclusive, bool reverse) {
  Tensor terms = reverse ? ops::slice_axis(input, axis, {}, {}, -1) : input;
  if (exclusive && input.size(axis) > 0) {
    const Tensor first =
        ops::full(with_size(input.sizes(), axis, 1), multiplies ? 1 : 0, input.dtype());
    terms = ops::cat({first, ops::slice_axis(terms, axis, 0, -1)}, axis);
  }
  const Tensor totals =
      ops::scan(terms, multiplies ? ScanOperation::prod : ScanOperation::sum, axis);
  return reverse ? ops::flip(totals, axis) : totals;
}

}  // namespace opdock::composites
