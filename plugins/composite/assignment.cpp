#include "composites.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

// The core stores the result in `variable`, as the spec's `writes` says.
Tensor assign(const Tensor& variable, const Operand& value) {
  if (const Tensor source = value.tensor()) {
    return ops::broadcast_to(as(source, variable.dtype()), variable.sizes());
  }
  return ops::full(variable.sizes(), Scalar(value.value()), variable.dtype());
}

}  // namespace opdock::composites
