#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

/// A scale or a zero point, in a shape that broadcasts to the input's.
Tensor for_elements(const Tensor& given, const Tensor& input, int64_t axis, int64_t block) {
  if (given.count() == 1) {
    return ops::reshape(given, {});
  }
  const int64_t along = distinct_axes(Dims{axis}, input.rank(), "axis")[0];
  const int64_t size = input.size(along);
  if (block > 0) {
    require_shape(given,
                  with_size(input.sizes(), along, (size / block) + (size % block > 0 ? 1 : 0)),
                  "a blocked scale or zero point");
    return ops::gather(given, ops::floor_divide(ops::iota(size), block), along);
  }
  if (given.rank() == 1) {
    require_shape(given, {size}, "a scale or a zero point");
    return ops::reshape(given, with_size(Dims::filled(input.rank(), 1), along, size));
  }
  require(broadcast(given.sizes(), input.sizes()) == input.sizes(), "a scale or a zero point is ",
          given.sizes(), ", and the input is ", input.sizes());
  return given;
}

}  // namespace

Tensor onnx_quantize(const Tensor& input, const Tensor& scale, const Tensor& zero_point,
                     int64_t axis, int64_t block, std::optional<DType> dtype) {
  const DType result = dtype.value_or(zero_point ? zero_point.dtype() : uint8);
  require(!zero_point || zero_point.dtype() == result, "the zero point is not ", result);
  const Tensor steps = ops::round(widen(input / for_elements(scale, input, axis, block)));
  return as(zero_point ? steps + for_elements(zero_point, input, axis, block) : steps, result);
}

Tensor onnx_dequantize(const Tensor& input, const Tensor& scale, const Tensor& zero_point,
                       int64_t axis, int64_t block) {
  const DType wide = widened(scale.dtype());
  const Tensor steps =
      zero_point ? as(input, wide) - for_elements(zero_point, input, axis, block) : as(input, wide);
  return as(steps * for_elements(scale, input, axis, block), scale.dtype());
}

}  // namespace opdock::composites
