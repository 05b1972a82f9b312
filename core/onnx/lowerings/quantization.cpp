// Quantised integers. Their products are summed in float64, which is exact below 2^53.
#include "core/onnx/lowerings/windows.hpp"
#include "core/onnx/weights.hpp"

namespace opdock::onnx {
namespace {

std::optional<DType> optional_dtype(Node& node, std::string_view attribute) {
  const int64_t code = node.integer(attribute, 0);
  return code == 0 ? std::nullopt : std::optional(to_dtype(code));
}

Tensor in_dtype(const Tensor& tensor, std::optional<DType> dtype) {
  return dtype ? ops::cast(tensor, *dtype) : tensor;
}

Tensor quantize(Node& node) {
  node.skip("saturate");  // It concerns only the 8-bit floats.
  const auto precision = optional_dtype(node, "precision");
  return ops::onnx_quantize(in_dtype(node.input(0), precision), in_dtype(node.input(1), precision),
                            node.optional_input(2), node.integer("axis", 1),
                            node.integer("block_size", 0), optional_dtype(node, "output_dtype"));
}

Tensor dequantize(Node& node) {
  const auto dtype = optional_dtype(node, "output_dtype");
  return in_dtype(ops::onnx_dequantize(node.input(0), dtype ? widen(node.input(1)) : node.input(1),
                                       node.optional_input(2), node.integer("axis", 1),
                                       node.integer("block_size", 0)),
                  dtype);
}

Tensor quantize_to_range(Node& node) {
  const Tensor& input = node.input(0);
  const Tensor low = ops::amin(input, {}, false, 0);
  const Tensor width = ops::amax(input, {}, false, 0) - low;
  const Tensor scale = ops::where(ops::equal(width, 0), 1, width) / 255;
  const Tensor zero_point = ops::onnx_quantize(-low, scale);
  node.set_output(1, scale);
  node.set_output(2, zero_point);
  return ops::onnx_quantize(input, scale, zero_point);
}

/// An input less its zero point.
Tensor steps_of(Node& node, size_t input, size_t zero_point, int64_t axis) {
  return ops::onnx_dequantize(node.input(input), Tensor::from({1.0}, {}).as_constant(),
                              node.optional_input(zero_point), axis);
}

/// An input that is followed by its scale and its zero point.
Tensor reals_of(Node& node, size_t input, int64_t axis) {
  return ops::onnx_dequantize(node.input(input), ops::cast(node.input(input + 1), float64),
                              node.input(input + 2), axis);
}

/// Through int64, so that a sum which overflows wraps.
Tensor as_accumulator(const Tensor& sums) {
  return ops::cast(ops::cast(ops::round(sums), int64), int32);
}

Tensor integer_product(Node& node) {
  return as_accumulator(ops::matmul(steps_of(node, 0, 2, -2), steps_of(node, 1, 3, -1)));
}

Tensor integer_convolution(Node& node) {
  return as_accumulator(convolve(node, steps_of(node, 0, 2, 1), steps_of(node, 1, 3, 0), {}));
}

Tensor quantized_product(Node& node) {
  return ops::onnx_quantize(ops::matmul(reals_of(node, 0, -2), reals_of(node, 3, -1)),
                            node.input(6), node.input(7), -2);
}

Tensor quantized_convolution(Node& node) {
  const Tensor steps = node.optional_input(8);
  const Tensor bias = steps ? ops::cast(node.input(1), float64) * node.input(4) * steps : Tensor();
  return ops::onnx_quantize(convolve(node, reals_of(node, 0, 1), reals_of(node, 3, 0), bias),
                            node.input(6), node.input(7));
}

constexpr auto kQuantizationLowerings = std::to_array<Lowering>({
    {"ConvInteger", 10, integer_convolution},
    {"DequantizeLinear", 10, dequantize},
    {"DynamicQuantizeLinear", 11, quantize_to_range},
    {"MatMulInteger", 10, integer_product},
    {"QLinearConv", 10, quantized_convolution},
    {"QLinearMatMul", 10, quantized_product},
    {"QuantizeLinear", 10, quantize},
});

}  // namespace

std::span<const Lowering> quantization_lowerings() { return kQuantizationLowerings; }

}  // namespace opdock::onnx
