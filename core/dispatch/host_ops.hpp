// The ops that the core answers itself, from a tensor's description.
#pragma once

#include "registry/inference.hpp"

namespace opdock::core {

/// Gives owned results for canonical arguments. What a symbolic operand does not know yet is
/// recorded in the context's scope.
void run_host_op(const od_context& context, const Schema& op, Values args, od_value* results);

/// The type of such a recorded result.
TensorType symbolic_host_result(const Schema& op, Values args);

}  // namespace opdock::core
