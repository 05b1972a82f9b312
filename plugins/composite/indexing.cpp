#include "composites.hpp"

namespace opdock::composites {

Tensor masked_select(const Tensor& input, const Tensor& mask) {
  const Dims sizes = broadcast(input.sizes(), mask.sizes());
  const auto flat = [&](const Tensor& tensor) {
    return ops::reshape(ops::broadcast_to(tensor, sizes), -1);
  };
  return ops::gather(flat(input), ops::squeeze(ops::argwhere(flat(mask)), 1), 0);
}

}  // namespace opdock::composites
