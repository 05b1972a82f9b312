// Calling what plugins define: composites, and the rules of their own primitives.
#pragma once

#include "core/dispatch/results.hpp"
#include "core/runtime/runtime.hpp"

namespace opdock::core {

/// Runs the composite's definition on canonical arguments. With a scope in `context` that traces
/// it.
void run_definition(const od_context& context, const Schema& op, Values args, Results& results);

void run_plugin_rule(Runtime& runtime, const Schema& op, Values args, Results& results);

}  // namespace opdock::core
