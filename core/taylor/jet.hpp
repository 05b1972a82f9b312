#pragma once

#include "registry/schema.hpp"

namespace opdock::core {

/// Runs `jet` or `derivative`, as `run_host_op` does.
void run_taylor_op(const od_context& context, const Schema& op, Values args, od_value* results);

}  // namespace opdock::core
