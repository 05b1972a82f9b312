// The keys that each query sees, as the `bounds` of `attention`.
#pragma once

#include "plugins/composite/attention/problem.hpp"

namespace opdock::composites {

/// Whether each of the sequence's queries sees all of its keys.
bool is_unbounded(const Sequence& sequence, const Band& band);

/// Null if every query sees every key. Its plan keeps a few numbers for each sequence, and none for
/// each query.
Tensor bounds_of(const AttentionProblem& problem);

}  // namespace opdock::composites
