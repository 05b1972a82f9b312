// Makes a `Loop` of a function of scalars.
#pragma once

#include <array>
#include <tuple>
#include <utility>

#include "plugins/cpu/formula/loop.hpp"

namespace opdock::cpu {

/// The loop of a function of one element of each of `In`.
template <class... In, class Function>
Loop loop_of(Function /*function*/) {
  return [](const Operand* operands, Target output, int64_t count) {
    [&]<size_t... kIndices>(std::index_sequence<kIndices...>) {
      const std::tuple data{static_cast<const In*>(operands[kIndices].data)...};
      const std::array steps{int64_t{operands[kIndices].repeats ? 0 : 1}...};
      for (int64_t index = 0; index < count; ++index) {
        static_cast<std::invoke_result_t<Function, In...>*>(output.data)[index] =
            Function()(std::get<kIndices>(data)[index * steps[kIndices]]...);
      }
    }(std::index_sequence_for<In...>());
  };
}

template <class T>
T repeated_product(T base, uint64_t exponent) {
  T result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) {
      result *= base;
    }
  }
  return result;
}

}  // namespace opdock::cpu
