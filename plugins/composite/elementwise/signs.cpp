#include "composites.hpp"

namespace opdock::composites {

Tensor positive(const Tensor& input) { return input; }

}  // namespace opdock::composites
