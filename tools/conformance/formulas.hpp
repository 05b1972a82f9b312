// Instruction lists for cases, written as the core writes them for formula ops and their chains.
#pragma once

#include "tools/conformance/case.hpp"

namespace opdock::conformance {

struct Chain {
  Code code;
  Argument::List inputs;
  int steps = 0;

  /// One operand, as it is.
  static Chain from(const Operand& first);
  /// A call of a formula op. It throws if the op does not take the arguments.
  static Chain of(const Case& call);

  /// Passes the result to a formula op, before its `other` arguments.
  Chain then(std::string_view op, const Argument::List& other = {}) const;

  Case as_map(const Tolerance& tolerance) const;
  /// `call` with this as its `parameter`: an epilogue or a prologue, whose first input is implied.
  Case fused_into(const Case& call, const std::string& parameter) const;
};

/// A positive number that `dtype` holds exactly.
Argument scalar_for(DType dtype);

/// What graphs fuse into a result like `first`: activations, a bias, a residual and a scale.
std::vector<Chain> usual_chains(const Operand& first, const Dims& bias_sizes);

}  // namespace opdock::conformance
