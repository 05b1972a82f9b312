#include "composites.hpp"
#include "plugins/composite/image/pixel_blocks.hpp"
#include "plugins/composite/windows.hpp"

namespace opdock::composites {
namespace {

/// With kUnknown for the sizes that a graph does not know yet, which a shape may pass on.
Dims partial_sizes(const Tensor& input) {
  return input.rank() == 0 ? Dims() : input.view().sizes();
}

Dims partial_sizes(const Shape& shape) {
  const od_value list = shape.value();
  return integers_of(list);
}

}  // namespace

Tensor onnx_size(const Tensor& input) { return ops::full({}, input.count(), int64); }

Tensor onnx_reshape(const Tensor& input, const Shape& shape) {
  Dims sizes = partial_sizes(shape);
  for (int axis = 0; axis < sizes.size(); ++axis) {
    if (sizes[axis] == 0) {
      require(axis < input.rank(), "shape ", sizes, " keeps an axis that ", input.view().sizes(),
              " lacks");
      sizes[axis] = input.view().size(axis);
    }
  }
  return ops::reshape(input, sizes);
}

Tensor onnx_flatten(const Tensor& input, int64_t axis) {
  const Dims sizes = partial_sizes(input);
  if (axis < -sizes.size() || axis > sizes.size()) {
    fail(OD_OUT_OF_RANGE, "axis ", axis, " is out of range for shape ", sizes);
  }
  const int64_t first = axis < 0 ? axis + sizes.size() : axis;
  return ops::reshape(input, {product(sizes.slice(0, first)), product(sizes.from(first))});
}

Tensor onnx_unsqueeze(const Tensor& input, const std::vector<int64_t>& axes) {
  const int64_t rank = input.rank() + std::ssize(axes);
  Dims positions;
  for (const int64_t axis : axes) {
    if (axis < -rank || axis >= rank) {
      fail(OD_OUT_OF_RANGE, "axis ", axis, " is out of range for a result of ", rank, " axes");
    }
    const int64_t position = axis < 0 ? axis + rank : axis;
    require(!positions.contains(position), "axis ", position, " is named twice");
    positions.push_back(position);
  }
  std::ranges::sort(positions);
  Tensor result = input;
  for (const int64_t position : positions) {
    result = ops::expand_dims(result, position);
  }
  return result;
}

Tensor onnx_reverse_axes(const Tensor& input) {
  Dims order = Dims::range(0, input.rank());
  std::ranges::reverse(order);
  return ops::transpose(input, order);
}

Tensor onnx_expand(const Tensor& input, const Shape& shape) {
  return ops::broadcast_to(input, broadcast(partial_sizes(input), partial_sizes(shape)));
}

Tensor onnx_depth_to_space(const Tensor& input, int64_t block, bool channels_outermost) {
  require_exact_rank(input, 4, "input");
  return depth_to_space(input, block, channels_outermost);
}

Tensor onnx_space_to_depth(const Tensor& input, int64_t block) {
  require_exact_rank(input, 4, "input");
  return space_to_depth(input, block, false);
}

}  // namespace opdock::composites
