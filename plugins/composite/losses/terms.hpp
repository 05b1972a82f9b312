// What the losses share: checking targets, and weighting and reducing terms.
#pragma once

#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

inline Tensor reduced(const Tensor& losses, Reduction reduction, DType dtype) {
  if (reduction == Reduction::none) {
    return as(losses, dtype);
  }
  return as(reduction == Reduction::mean ? ops::mean(losses) : ops::sum(losses), dtype);
}

/// A weight of zero removes even an infinite term. The weight may be none.
inline Tensor weighted(const Tensor& terms, const Tensor& weight) {
  return weight ? ops::where(ops::equal(weight, 0), 0, terms * as(weight, terms.dtype())) : terms;
}

inline void require_class_weights(const Tensor& weight, int64_t classes) {
  if (weight) {
    require_shape(weight, {classes}, "weight");
  }
}

/// Where the classes lie in [C], [N, C] or [N, C, ...].
inline int64_t class_axis(const Tensor& input) {
  require_rank(input, 1, "the input");
  return input.rank() == 1 ? 0 : 1;
}

/// One target for each sample, in the input's shape with one place for the classes.
inline Tensor per_sample(const Tensor& target, const Tensor& input) {
  const int64_t axis = class_axis(input);
  if (input.rank() != 1 || target.sizes() != Dims{1}) {
    require_shape(target, spliced(input.sizes(), axis, axis + 1, {}), "target");
  }
  return ops::reshape(target, with_size(input.sizes(), axis, 1));
}

/// Unlike an index, a class does not count from the end.
inline void require_classes(const Tensor& classes, int64_t count, std::string_view name) {
  ops::require_all(ops::logical_and(classes >= 0, classes < count),
                   text(name, " must hold classes from 0 to ", count - 1));
}

}  // namespace opdock::composites
