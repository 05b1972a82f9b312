#pragma once

#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/limits.hpp"

namespace opdock::composites {

/// Updates in the dtype of their target, unless that would drop their fractions or imaginary parts.
inline Tensor updates_for(const Tensor& target, const Tensor& updates) {
  if (drops_kind(updates.dtype(), target.dtype())) {
    fail(OD_INVALID_TYPE, "the updates are ", updates.dtype(), ", and what they update is ",
         target.dtype());
  }
  return as(updates, target.dtype());
}

/// `scatter_along`, at which bools add as `or` and multiply as `and`.
inline Tensor combine_along(const Tensor& input, const Tensor& indices, const Tensor& updates,
                            int64_t axis, Combination how) {
  if (input.dtype() == bool_ && (how == Combination::add || how == Combination::mul)) {
    how = how == Combination::add ? Combination::max : Combination::min;
  }
  const Tensor converted = updates_for(input, updates);
  // In the other combinations, an update that wraps gives the result that would wrap anyway.
  if (how == Combination::div || how == Combination::max || how == Combination::min) {
    require_values_fit(updates, input.dtype(), "an update");
  }
  return ops::scatter_along(input, indices, converted, axis, how);
}

/// With indices of any shape, which the updates have in place of the input's `axis`.
inline Tensor combine_slices(const Tensor& input, const Tensor& indices, const Tensor& updates,
                             int64_t axis, Combination how) {
  require_rank(input, 1, "the tensor to update");
  require_shape(updates, spliced(input.sizes(), axis, axis + 1, indices.sizes()), "the updates");
  return combine_along(input, ops::reshape(indices, indices.count()),
                       ops::reshape(updates, with_size(input.sizes(), axis, indices.count())), axis,
                       how);
}

}  // namespace opdock::composites
