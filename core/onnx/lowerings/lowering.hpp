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
std::span<const Lowering> quantization_lowerings();
std::span<const Lowering> reduction_lowerings();
std::span<const Lowering> resampling_lowerings();
std::span<const Lowering> sequence_model_lowerings();
/// For a node outside the standard domain. Null unless a plugin declares an op of that name.
const Lowering* custom_lowering(Context context, std::string_view op);

/// An attribute that is a list. None if it is absent.
inline Ints optional_list(Node& node, std::string_view attribute) {
  return node.has(attribute) ? Ints(node.integers(attribute)) : Ints();
}

/// A list that was an attribute until `opset`, and is an input from then on. None if it is absent.
inline Ints moved_list(Node& node, std::string_view attribute, int64_t opset, size_t input) {
  return node.opset() >= opset ? Ints(node.optional_input(input)) : optional_list(node, attribute);
}

/// A string attribute as the enum whose values `names` lists in order.
template <class Enum>
Enum choice(Node& node, std::string_view attribute, std::initializer_list<std::string_view> names,
            std::string_view fallback) {
  const std::string_view name = node.string(attribute, fallback);
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) {
    refuse(attribute, " ", name);
  }
  return static_cast<Enum>(found - names.begin());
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
