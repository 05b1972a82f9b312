#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/scatter/points.hpp"

namespace opdock::composites {

Tensor masked_select(const Tensor& input, const Tensor& mask) {
  const Dims sizes = broadcast(input.sizes(), mask.sizes());
  const auto flat = [&](const Tensor& tensor) {
    return ops::reshape(ops::broadcast_to(tensor, sizes), -1);
  };
  return ops::gather(flat(input), ops::squeeze(ops::argwhere(flat(mask)), 1), 0);
}

TensorOrList nonzero(const Tensor& input, bool as_tuple) {
  if (!as_tuple) {
    return {{ops::argwhere(input)}, false};
  }
  return {ops::unbind(ops::argwhere(ops::atleast_1d(input).front()), 1), true};
}

Tensor index_select(const Tensor& input, int64_t axis, const Tensor& index) {
  return ops::gather(input, as_vector(index, "index"), axis);
}

Tensor gather_elements(const Tensor& input, int64_t dim, const Tensor& index) {
  require_within(index, input, dim);
  if (input.rank() == 0) {
    return ops::gather(ops::expand_dims(input, 0), index, 0);
  }
  // With the axis last, every other one is a batch axis.
  const int last = input.rank() - 1;
  const auto swapped = [&](const Tensor& tensor) { return ops::swapaxes(tensor, dim, last); };
  return swapped(
      ops::gather(swapped(covered_by(input, index.sizes(), dim)), swapped(index), last, last));
}

Tensor flat_index(const std::vector<Tensor>& coordinates, const Shape& sizes) {
  const Dims bounds = sizes.sizes();
  require(std::ssize(coordinates) == bounds.size(), "there are ", coordinates.size(),
          " coordinates for shape ", bounds);
  Tensor flat;
  for (int axis = 0; axis < bounds.size(); ++axis) {
    const Tensor& given = coordinates[axis];
    // Gathering zeros checks the bounds, in a time that does not grow with them. The axes before
    // them make an error name the right one.
    const int64_t before = std::min(axis, OD_MAX_RANK - std::max(given.rank(), 1));
    Tensor zeros = ops::gather(
        virtual_zeros(Dims::filled(before, 1).append(Dims{bounds[axis]}), int8), given, before);
    zeros = before == 0 ? zeros : ops::squeeze(zeros, Dims::range(0, before));
    const Tensor wide = as(given, int64);
    const Tensor checked = ops::where(wide < 0, wide + bounds[axis], wide) + zeros;
    flat = flat ? (flat * bounds[axis]) + checked : checked;
  }
  return flat;
}

Tensor gather_nd(const Tensor& input_x, const Tensor& indices) {
  const Points points(input_x, indices);
  return ops::gather(points.rows, points.indices, 0);
}

}  // namespace opdock::composites
