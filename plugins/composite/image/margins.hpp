// Adding and removing elements at the ends of one axis.
#pragma once

#include "opdock/ops.hpp"

namespace opdock::composites {

struct Margins {
  int64_t axis;
  int64_t before;
  int64_t after;
};

/// A view without the margins that are negative.
Tensor cropped(const Tensor& input, const Margins& margins);

/// With the margins that are positive. `value` is for the constant mode, and null stands for zero.
Tensor extended(const Tensor& input, const Margins& margins, PaddingMode mode, const Tensor& value);

}  // namespace opdock::composites
