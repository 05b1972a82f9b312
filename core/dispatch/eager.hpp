// A call whose operands all have data. The first with each signature is planned, and the rest only
// read their signature and run the plan.
#pragma once

#include "core/dispatch/call_planning.hpp"

namespace opdock::core {

/// False, with nothing done, if an operand is symbolic, a tensor stands for integers, or the
/// arguments are not even of a shape that the op could take.
bool try_eager_call(const od_context& context, const Schema& op, Values args, od_value* results, Writing writing);

}  // namespace opdock::core
