// Constants that a composite works out from sizes alone.
#pragma once

#include "opdock/tensor.hpp"

namespace opdock::composites {

/// A constant vector of `count` values, each a function of its position.
template <class Function>
Tensor table(int64_t count, Function function) {
  const auto values = std::views::iota(int64_t{0}, count) | std::views::transform(function);
  return Tensor::from(values, {count}).as_constant();
}

}  // namespace opdock::composites
