#include "composites.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

// The core stores the result in `variable`, as the spec's `writes` says.
Tensor assign(const Tensor& variable, const Operand& value) {
  if (const Tensor source = value.tensor()) {
    const Tensor converted = as(source, variable.dtype());
    // A view between two nodes would keep them from being fused.
    return source.sizes() == variable.sizes() ? converted
                                              : ops::broadcast_to(converted, variable.sizes());
  }
  return ops::full(variable.sizes(), Scalar(value.value()), variable.dtype());
}

Tensor stop_gradient(const Tensor& value) { return value; }

}  // namespace opdock::composites
