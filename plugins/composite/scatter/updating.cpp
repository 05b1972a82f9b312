// The core stores each result in the first argument, as the specs' `writes` says.
#include "composites.hpp"
#include "plugins/composite/scatter/combining.hpp"

namespace opdock::composites {

Tensor scatter_update(const Tensor& input_x, const Tensor& indices, const Tensor& updates) {
  return combine_slices(input_x, indices, updates, 0, Combination::assign);
}

Tensor scatter_add(const Tensor& input_x, const Tensor& indices, const Tensor& updates) {
  return combine_slices(input_x, indices, updates, 0, Combination::add);
}

Tensor scatter_mul(const Tensor& input_x, const Tensor& indices, const Tensor& updates) {
  return combine_slices(input_x, indices, updates, 0, Combination::mul);
}

Tensor scatter_div(const Tensor& input_x, const Tensor& indices, const Tensor& updates) {
  return combine_slices(input_x, indices, updates, 0, Combination::div);
}

Tensor scatter_max(const Tensor& input_x, const Tensor& indices, const Tensor& updates) {
  return combine_slices(input_x, indices, updates, 0, Combination::max);
}

Tensor scatter_min(const Tensor& input_x, const Tensor& indices, const Tensor& updates) {
  return combine_slices(input_x, indices, updates, 0, Combination::min);
}

Tensor scatter_nd_add(const Tensor& input_x, const Tensor& indices, const Tensor& updates,
                      bool /*use_locking*/) {
  return tensor_scatter_add(input_x, indices, updates);
}

Tensor scatter_nd_sub(const Tensor& input_x, const Tensor& indices, const Tensor& updates,
                      bool /*use_locking*/) {
  return tensor_scatter_sub(input_x, indices, updates);
}

Tensor scatter_nd_mul(const Tensor& input_x, const Tensor& indices, const Tensor& updates,
                      bool /*use_locking*/) {
  return tensor_scatter_mul(input_x, indices, updates);
}

Tensor scatter_nd_div(const Tensor& input_x, const Tensor& indices, const Tensor& updates,
                      bool /*use_locking*/) {
  return tensor_scatter_div(input_x, indices, updates);
}

Tensor scatter_nd_max(const Tensor& input_x, const Tensor& indices, const Tensor& updates,
                      bool /*use_locking*/) {
  return tensor_scatter_max(input_x, indices, updates);
}

Tensor scatter_nd_min(const Tensor& input_x, const Tensor& indices, const Tensor& updates,
                      bool /*use_locking*/) {
  return tensor_scatter_min(input_x, indices, updates);
}

Tensor inplace_index_add(const Tensor& var, const Tensor& indices, const Tensor& updates,
                         int64_t axis) {
  require_vector(indices, "indices");
  return combine_slices(var, indices, updates, axis, Combination::add);
}

Tensor index_add(const Tensor& x, const Tensor& indices, const Tensor& y, int64_t axis,
                 bool /*use_lock*/, bool check_index_bound) {
  if (check_index_bound) {
    return inplace_index_add(x, indices, y, axis);
  }
  // The indices that are out of range go to one more slice, which is then dropped.
  require_rank(x, 1, "x");
  const int64_t size = x.size(axis);
  const Tensor spare = ops::zeros(with_size(x.sizes(), axis, 1), x.dtype());
  const Tensor given = as(indices, int64);
  const Tensor wrapped = ops::where(given < 0, given + size, given);
  const Tensor places = ops::where(wrapped < 0, size, ops::minimum(wrapped, size));
  return ops::slice_axis(inplace_index_add(ops::cat({x, spare}, axis), places, y, axis), axis, 0,
                         size);
}

}  // namespace opdock::composites
