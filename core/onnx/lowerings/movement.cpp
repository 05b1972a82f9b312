// Constants, shapes, and the ops that move elements without computing.
#include "core/onnx/lowerings/lowering.hpp"
#include "core/onnx/weights.hpp"

namespace opdock::onnx {
namespace {

template <class T>
Tensor constant_list(std::span<const T> values) {
  return Tensor::from(values, {std::ssize(values)}).as_constant();
}

template <class T>
Tensor constant_scalar(T value) {
  return Tensor::from({value}, {}).as_constant();
}

Tensor constant(Node& node) {
  if (node.has("value")) {
    return node.tensor("value");
  }
  if (node.has("value_int")) {
    return constant_scalar(node.integer("value_int"));
  }
  if (node.has("value_ints")) {
    return constant_list(node.integers("value_ints"));
  }
  if (node.has("value_float")) {
    return constant_scalar(static_cast<float>(node.real("value_float")));
  }
  if (node.has("value_floats")) {
    return constant_list(node.reals("value_floats"));
  }
  refuse("a sparse or string value");
}

Tensor constant_of_shape(Node& node) {
  const Tensor value = node.has("value") ? node.tensor("value") : constant_scalar(0.0F);
  return ops::broadcast_to(ops::reshape(value, {}), node.input(0));
}

Tensor shape(Node& node) {
  Tensor sizes = ops::dyn_shape(node.input(0));
  if (!node.has("start") && !node.has("end")) {
    return sizes;
  }
  return ops::slice_axis(sizes, 0, node.integer("start", 0), node.integer("end", INT64_MAX));
}

Tensor reshape(Node& node) {
  const Tensor& sizes = node.input(1);
  const bool has_no_zero =
      !sizes.is_symbolic() && std::ranges::count(sizes.to_vector<int64_t>(), 0) == 0;
  return node.flag("allowzero", false) || has_no_zero ? ops::reshape(node.input(0), sizes)
                                                      : ops::onnx_reshape(node.input(0), sizes);
}

Tensor transpose(Node& node) {
  return node.has("perm") ? ops::transpose(node.input(0), node.integers("perm"))
                          : ops::onnx_reverse_axes(node.input(0));
}

Tensor slice_by_attributes(Node& node) {
  return ops::onnx_slice(node.input(0), node.integers("starts"), node.integers("ends"),
                         optional_list(node, "axes"));
}

Tensor slice(Node& node) {
  const Tensor axes = node.optional_input(3);
  const Tensor steps = node.optional_input(4);
  const bool is_forward = !steps || (!steps.is_symbolic() && steps.dtype() == int64 &&
                                     steps.count() == 1 && steps.item<int64_t>() > 0);
  // The view keeps the rank and the other sizes known when the bounds are computed.
  if (node.input(1).view().count() == 1 && is_forward) {
    return ops::slice_axis(node.input(0), axes ? Int(axes) : Int(0), node.input(1), node.input(2),
                           steps ? Int(steps) : Int(1));
  }
  return ops::onnx_slice(node.input(0), node.input(1), node.input(2), axes, steps);
}

Tensor split(Node& node) {
  const auto count = static_cast<int64_t>(node.output_count());
  require(node.integer("num_outputs", count) == count, "num_outputs differs from its ", count,
          " outputs");
  const Ints sizes = moved_list(node, "split", 13, 1);
  const auto part = [&](int64_t index) {
    return ops::onnx_split(node.input(0), node.integer("axis", 0), count, index, sizes);
  };
  for (int64_t index = 1; index < count; ++index) {
    node.set_output(index, part(index));
  }
  return part(0);
}

Tensor pad(Node& node) {
  const auto mode =
      choice<OnnxPadMode>(node, "mode", {"constant", "edge", "reflect", "wrap"}, "constant");
  if (node.opset() < 11) {
    return ops::onnx_pad(node.input(0), node.integers("pads"), mode,
                         constant_scalar(static_cast<float>(node.real("value", 0))));
  }
  return ops::onnx_pad(node.input(0), node.input(1), mode, node.optional_input(2),
                       node.optional_input(3));
}

Tensor range(Node& node) {
  const auto is_float = [](const Tensor& input) { return is_floating(input.view().dtype()); };
  if (std::ranges::any_of(node.inputs(), is_float)) {
    return ops::onnx_cast_like(ops::arange(node.input(0), node.input(1), node.input(2), float64),
                               node.input(0));
  }
  return ops::onnx_cast_like(ops::onnx_range(node.input(0), node.input(1), node.input(2)),
                             node.input(0));
}

Tensor depth_to_space(Node& node) {
  const std::string_view mode = node.string("mode", "DCR");
  if (mode != "DCR" && mode != "CRD") {
    refuse("mode ", mode);
  }
  return ops::onnx_depth_to_space(node.input(0), node.integer("blocksize"), mode == "CRD");
}

Tensor triangle(Node& node) {
  const Tensor diagonal = node.optional_input(1);
  return (node.flag("upper", true) ? ops::triu : ops::tril)(node.input(0),
                                                            diagonal ? Int(diagonal) : Int(0));
}

Tensor compress(Node& node) {
  const Tensor input = node.has("axis") ? node.input(0) : ops::reshape(node.input(0), -1);
  return ops::gather(input, ops::squeeze(ops::argwhere(node.input(1)), 1), node.integer("axis", 0));
}

Tensor eye_like(Node& node) {
  const Tensor eye = ops::onnx_eye_like(node.input(0), node.integer("k", 0));
  return node.has("dtype") ? ops::cast(eye, to_dtype(node.integer("dtype")))
                           : ops::onnx_cast_like(eye, node.input(0));
}

Tensor one_hot(Node& node) {
  return ops::onnx_one_hot(node.input(0), ops::cast(node.input(1), int64), node.input(2),
                           node.integer("axis", -1));
}

Combination combination(Node& node) {
  constexpr std::array kCombinations{Combination::assign, Combination::add, Combination::mul,
                                     Combination::max, Combination::min};
  return kCombinations[choice<size_t>(node, "reduction", {"none", "add", "mul", "max", "min"},
                                      "none")];
}

Tensor scatter_elements(Node& node) {
  return ops::onnx_scatter_elements(node.input(0), node.input(1), node.input(2),
                                    node.integer("axis", 0), combination(node));
}

Tensor scatter_points(Node& node) {
  return ops::onnx_scatter_nd(node.input(0), node.input(1), node.input(2), combination(node));
}

Tensor scatter_into_cache(Node& node) {
  return ops::onnx_tensor_scatter(node.input(0), node.input(1), node.integer("axis", -2),
                                  node.optional_input(2),
                                  choice<bool>(node, "mode", {"linear", "circular"}, "linear"));
}

Tensor reverse_sequence(Node& node) {
  return ops::reverse_sequence(node.input(0), node.input(1), node.integer("time_axis", 0),
                               node.integer("batch_axis", 1));
}

Tensor center_crop_pad(Node& node) {
  return ops::onnx_center_crop_pad(node.input(0), node.input(1), optional_list(node, "axes"));
}

constexpr auto kMovementLowerings = std::to_array<Lowering>({
    {"CenterCropPad", 18, center_crop_pad},
    {"Compress", 9, compress},
    {"Concat", 4, [](Node& node) { return ops::cat(node.inputs(), node.integer("axis")); }},
    {"Constant", 1, constant},
    {"ConstantOfShape", 9, constant_of_shape},
    {"DepthToSpace", 1, depth_to_space},
    {"Expand", 8, [](Node& node) { return ops::onnx_expand(node.input(0), node.input(1)); }},
    {"EyeLike", 9, eye_like},
    {"Flatten", 1,
     [](Node& node) { return ops::onnx_flatten(node.input(0), node.integer("axis", 1)); }},
    {"Gather", 1,
     [](Node& node) { return ops::gather(node.input(0), node.input(1), node.integer("axis", 0)); }},
    {"GatherElements", 11,
     [](Node& node) {
       return ops::gather_elements(node.input(0), node.integer("axis", 0), node.input(1));
     }},
    {"GatherND", 11,
     [](Node& node) {
       return ops::onnx_gather_nd(node.input(0), node.input(1), node.integer("batch_dims", 0));
     }},
    {"NonZero", 9, [](Node& node) { return ops::transpose(ops::argwhere(node.input(0)), {1, 0}); }},
    {"OneHot", 11, one_hot},
    {"Pad", 2, pad},
    {"Range", 11, range},
    {"Reshape", 5, reshape},
    {"ReverseSequence", 10, reverse_sequence},
    {"Scatter", 9, scatter_elements},
    {"ScatterElements", 11, scatter_elements},
    {"ScatterND", 11, scatter_points},
    {"Shape", 1, shape},
    {"Size", 1, [](Node& node) { return ops::onnx_size(node.input(0)); }},
    {"Slice", 1, slice_by_attributes},
    {"Slice", 10, slice},
    {"SpaceToDepth", 1,
     [](Node& node) { return ops::onnx_space_to_depth(node.input(0), node.integer("blocksize")); }},
    {"Split", 2, split},
    {"Squeeze", 1,
     [](Node& node) { return ops::squeeze(node.input(0), moved_list(node, "axes", 13, 1)); }},
    {"TensorScatter", 24, scatter_into_cache},
    {"Tile", 6, [](Node& node) { return ops::tile(node.input(0), node.input(1)); }},
    {"Transpose", 1, transpose},
    {"Trilu", 14, triangle},
    {"Unsqueeze", 1,
     [](Node& node) {
       return ops::onnx_unsqueeze(node.input(0), moved_list(node, "axes", 13, 1));
     }},
});

}  // namespace

std::span<const Lowering> movement_lowerings() { return kMovementLowerings; }

}  // namespace opdock::onnx
