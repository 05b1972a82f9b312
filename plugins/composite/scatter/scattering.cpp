#include "composites.hpp"
#include "plugins/composite/scatter/combining.hpp"
#include "plugins/composite/scatter/points.hpp"

namespace opdock::composites {
namespace {

/// Indices that are smaller than the input reach only its first elements along the other axes.
Tensor combine_elements(const Tensor& input, const Tensor& indices, const Tensor& updates,
                        int64_t axis, Combination how) {
  if (input.rank() == 0) {
    return ops::reshape(combine_slices(ops::expand_dims(input, 0), indices, updates, 0, how), {});
  }
  for (int other = 0; other < input.rank(); ++other) {
    if (const int64_t size = indices.size(other); other != axis && size < input.size(other)) {
      return ops::cat(
          {combine_elements(ops::slice_axis(input, other, 0, size), indices, updates, axis, how),
           ops::slice_axis(input, other, size)},
          other);
    }
  }
  return combine_along(input, indices, updates, axis, how);
}

Tensor scatter_elements(const Tensor& input, const Tensor& indices, const Tensor& updates,
                        int64_t axis, Combination how) {
  require_within(indices, input, axis);
  if (updates.rank() == 0) {
    return combine_elements(input, indices, updates, axis, how);
  }
  require(updates.rank() == indices.rank() &&
              std::ranges::equal(indices.sizes(), updates.sizes(), std::less_equal()),
          "the updates are ", updates.sizes(), ", which does not cover the indices, ",
          indices.sizes());
  return combine_elements(input, indices, covered_by(updates, indices.sizes(), -1), axis, how);
}

Tensor combine_points(const Tensor& input, const Tensor& indices, const Tensor& updates,
                      Combination how) {
  const Points points(input, indices);
  return ops::reshape(combine_slices(points.rows, points.indices, updates, 0, how), input.sizes());
}

Tensor combine_listed_rows(const Tensor& input, const std::vector<int64_t>& rows,
                           const Tensor& updates, Combination how) {
  return combine_slices(input, Tensor::from(rows, {std::ssize(rows)}), updates, 0, how);
}

Tensor single_update(const Tensor& target, const Operand& value) {
  return single_value(value, value.tensor() ? value.tensor().dtype() : target.dtype(), "the value");
}

}  // namespace

Tensor scatter(const Tensor& input, int64_t axis, const Tensor& index, const Operand& src) {
  return scatter_elements(input, index, src.tensor() ? src.tensor() : single_update(input, src),
                          axis, Combination::assign);
}

Tensor tensor_scatter_elements(const Tensor& input_x, const Tensor& indices, const Tensor& updates,
                               int64_t axis, ScatterReduction reduction) {
  return scatter_elements(
      input_x, indices, updates, axis,
      reduction == ScatterReduction::add ? Combination::add : Combination::assign);
}

Tensor index_fill(const Tensor& x, int64_t axis, const Tensor& index, const Operand& value) {
  const Tensor filled = combine_along(ops::atleast_1d(x).front(), as_vector(index, "index"),
                                      single_update(x, value), axis, Combination::assign);
  return x.rank() == 0 ? ops::reshape(filled, {}) : filled;
}

Tensor select_scatter(const Tensor& input, const Tensor& src, int64_t axis, int64_t index) {
  return combine_slices(input, ops::full({}, index), src, axis, Combination::assign);
}

Tensor slice_scatter(const Tensor& input, const Tensor& src, int64_t axis,
                     std::optional<int64_t> start, std::optional<int64_t> end, int64_t step) {
  require_rank(input, 1, "input");
  const Tensor places = ops::slice_axis(ops::iota(input.size(axis)), 0, start ? Int(*start) : Int(),
                                        end ? Int(*end) : Int(), step);
  return combine_slices(input, places, src, axis, Combination::assign);
}

Tensor inplace_update(const Tensor& x, const Tensor& v, const std::vector<int64_t>& indices) {
  return combine_listed_rows(x, indices, v, Combination::assign);
}

Tensor inplace_add(const Tensor& x, const Tensor& v, const std::vector<int64_t>& indices) {
  return combine_listed_rows(x, indices, v, Combination::add);
}

Tensor inplace_sub(const Tensor& x, const Tensor& v, const std::vector<int64_t>& indices) {
  return combine_listed_rows(x, indices, v, Combination::sub);
}

Tensor scatter_nd(const Tensor& indices, const Tensor& updates, const Shape& shape) {
  return combine_points(virtual_zeros(shape.sizes(), updates.dtype()), indices, updates,
                        Combination::add);
}

Tensor tensor_scatter_add(const Tensor& input_x, const Tensor& indices, const Tensor& updates) {
  return combine_points(input_x, indices, updates, Combination::add);
}

Tensor tensor_scatter_sub(const Tensor& input_x, const Tensor& indices, const Tensor& updates) {
  return combine_points(input_x, indices, updates, Combination::sub);
}

Tensor tensor_scatter_mul(const Tensor& input_x, const Tensor& indices, const Tensor& updates) {
  return combine_points(input_x, indices, updates, Combination::mul);
}

Tensor tensor_scatter_div(const Tensor& input_x, const Tensor& indices, const Tensor& updates) {
  return combine_points(input_x, indices, updates, Combination::div);
}

Tensor tensor_scatter_max(const Tensor& input_x, const Tensor& indices, const Tensor& updates) {
  return combine_points(input_x, indices, updates, Combination::max);
}

Tensor tensor_scatter_min(const Tensor& input_x, const Tensor& indices, const Tensor& updates) {
  return combine_points(input_x, indices, updates, Combination::min);
}

Tensor onnx_scatter_elements(const Tensor& input, const Tensor& indices, const Tensor& updates,
                             int64_t axis, Combination combination) {
  return scatter_elements(input, indices, updates, axis, combination);
}

Tensor onnx_scatter_nd(const Tensor& input, const Tensor& indices, const Tensor& updates,
                       Combination combination) {
  return combine_points(input, indices, updates, combination);
}

}  // namespace opdock::composites
