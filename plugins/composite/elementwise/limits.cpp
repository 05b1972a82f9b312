#include "composites.hpp"

namespace opdock::composites {

TensorOrList clip_by_value(const TensorOrList& x, const Operand& clip_value_min,
                           const Operand& clip_value_max) {
  TensorOrList clipped = x;
  for (Tensor& tensor : clipped.tensors) {
    tensor = ops::clamp(tensor, clip_value_min, clip_value_max);
  }
  return clipped;
}

}  // namespace opdock::composites
