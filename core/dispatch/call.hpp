// Calling an op: running it through a cached plan, or recording it in a scope.
#pragma once

#include "core/graph/graph.hpp"

namespace opdock::core {

/// As `call` in the C interface.
void call(const od_context& context, const Schema& op, Values args, od_value* results);

/// The same for an op whose one result is a tensor.
Tensor call_for_tensor(const od_context& context, const Schema& op, Values args);

/// Runs a call on constants, leaving out any write, and gives its results as constants that `graph`
/// keeps.
Values fold(Runtime& runtime, const Schema& op, Values args, Graph& graph);

/// Runs a recorded call, leaving out any write: the graph has that as a node of its own.
void call_without_writing(const od_context& context, const Schema& op, Values args,
                          od_value* results);

}  // namespace opdock::core
