// A call whose operands all have data. The first with each signature is planned, and the rest only
// read their signature and run the plan.
#pragma once

#include "core/dispatch/call_planning.hpp"

namespace opdock::core {

/// A composite that cannot be traced, since a size within it depends on data.
inline bool is_stepwise(const Schema& op) {
  return op.kind == OD_KIND_COMPOSITE && op.data_dependent;
}

/// An index changes from call to call, so a plan for each would only crowd the cache.
inline bool is_indexing_view(const Schema& op) {
  return op.kind == OD_KIND_VIEW && op.args.back().type == OD_PARAM_INT;
}

/// False, with nothing done, if the op is one of those or a host op, an operand is symbolic, a
/// tensor stands for integers, or the arguments are not even of a form that the op could take.
bool try_eager_call(const od_context& context, const Schema& op, Values args, od_value* results,
                    Writing writing);

}  // namespace opdock::core
