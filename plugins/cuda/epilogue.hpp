// The epilogues that NVIDIA's libraries can fuse without changing a result.
#pragma once

#include "opdock/plugin/kernel.hpp"
#include "opdock/plugin/product.hpp"

namespace opdock::cuda {

/// Declines any other. A half type is rounded after each op, and the libraries round only at the
/// end: only the maximum with zero gives the same either way.
inline SimpleEpilogue simple_epilogue_of(std::span<const od_instruction> formula, DType dtype) {
  std::vector<od_instruction> code(formula.begin(), formula.end());
  if (is_half(dtype) && !code.empty()) {
    // Such a formula widens its inputs and narrows its result. This takes those casts out.
    if (code.back().function == OD_FN_CAST && code.back().operands[0] + 2 == std::ssize(code)) {
      code.pop_back();
    }
    for (od_instruction& step : code) {
      if (step.function == OD_FN_INPUT && step.dtype == dtype) {
        step.dtype = float32;
      } else if (step.function == OD_FN_CAST && step.dtype == float32 &&
                 code[step.operands[0]].function == OD_FN_INPUT) {
        step = code[step.operands[0]];
      }
    }
  }
  const std::optional<SimpleEpilogue> simple = match_simple_epilogue(code, widened(dtype));
  if (!simple || (is_complex(dtype) && !code.empty())) {
    decline("the library has no such epilogue");
  }
  if (is_half(dtype) && (simple->divisor != 1 || !simple->addends.empty())) {
    decline("the library would not round to ", dtype, " before the epilogue");
  }
  return *simple;
}

}  // namespace opdock::cuda
