#include "composites.hpp"

namespace opdock::composites {

Tensor ones(const Shape& shape, std::optional<DType> dtype) {
  return ops::full(shape, 1, dtype.value_or(float32));
}

Tensor zeros(const Shape& size, std::optional<DType> dtype) {
  return ops::full(size, 0, dtype.value_or(float32));
}

}  // namespace opdock::composites
