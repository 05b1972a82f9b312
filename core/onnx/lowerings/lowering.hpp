// How ONNX's ops become opdock's.
//
// A lowering may not know the dtype, rank or sizes of an input. What depends on those is left to a
// composite of op-yaml/onnx/, which the core expands for each concrete shape.
#pragma once

#include "core/onnx/node.hpp"
#include "opdock/operators.hpp"

namespace opdock::onnx {

struct Lowering {
  std::string_view op;
  int64_t since;                // It serves from this opset until the op's next entry.
  Tensor (*lower)(Node& node);  // Gives the first output, and sets any others.
};

std::span<const Lowering> elementwise_lowerings();
std::span<const Lowering> layer_lowerings();
std::span<const Lowering> movement_lowerings();
std::span<const Lowering> reduction_lowerings();
/// For a node outside the standard domain. Null unless a plugin declares an op of that name.
const Lowering* custom_lowering(Context context, std::string_view op);

/// A list that was an attribute until `opset`, and is an input from then on. None if it is absent.
inline Ints moved_list(Node& node, std::string_view attribute, int64_t opset, size_t input) {
  if (node.opset() >= opset) {
    return node.optional_input(input);
  }
  return node.has(attribute) ? Ints(node.integers(attribute)) : Ints();
}

/// A float tensor in at least float32, so that intermediate results neither round nor overflow.
inline Tensor widen(const Tensor& input) {
  const DType dtype = input.view().dtype();
  if (!is_valid(dtype)) {
    return input * Tensor::from({1.0F}, {}).as_constant();
  }
  return is_half(dtype) ? ops::cast(input, float32) : input;
}

}  // namespace opdock::onnx
