// The slices that a reduction folds.
#pragma once

#include "plugins/composite/axes.hpp"

namespace opdock::composites {

inline Dims reduced_sizes(const Tensor& input, const Dims& axes, bool keep_dims) {
  Dims sizes;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (!axes.contains(axis) || keep_dims) {
      sizes.push_back(axes.contains(axis) ? 1 : input.size(axis));
    }
  }
  return sizes;
}

inline int64_t reduced_count(const Tensor& input, const Dims& axes) {
  return product(axes | std::views::transform([&](int64_t axis) { return input.size(axis); }));
}

/// What is known of the size of an axis. A 0-d tensor has one element along axis 0.
inline int64_t length_of(const Tensor& input, int64_t axis) {
  return input.rank() == 0 ? 1 : input.view().size(axis);
}

/// A result that has kept its reduced axes, in the form that was asked for.
inline Tensor shaped(const Tensor& kept, const Dims& axes, bool keep_dims) {
  return keep_dims || axes.empty() ? kept : ops::squeeze(kept, axes);
}

}  // namespace opdock::composites
