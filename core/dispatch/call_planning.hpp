#pragma once

#include "core/dispatch/dispatcher.hpp"
#include "core/dispatch/plan_cache.hpp"

namespace opdock::core {

enum class Writing : uint8_t {
  direct,  // Into the targets, from the kernel that computes each result where that is possible.
  staged,  // Into new memory first: a target overlaps an operand.
  none,    // Not into the argument that the spec names.
};

/// Whether one plan serves every value of a scalar. A composite's trace may depend on the value.
inline bool leaves_scalars_open(const Schema& op, const Parameter& parameter) {
  return parameter.takes_scalars() && op.meaning->kind != OD_KIND_COMPOSITE;
}

/// Plans one call on `device`. Its inputs are the tensors among `args` in order, none of which may
/// stand for integers. `targets` has a tensor for each result that is to be written into one.
std::unique_ptr<CallPlan> plan_call(const Device& device, const Schema& op, Values args,
                                    Values targets, Writing writing, Reporter reporter = nullptr);

}  // namespace opdock::core
