// Calls by the C interface, whose results may be of any kind and number.
#pragma once

#include "opdock/call.hpp"
#include "registry/value_arena.hpp"
#include "tools/conformance/array.hpp"

namespace opdock::conformance {

/// The tensors among a call's results, in order. A number becomes one too.
using Outputs = std::vector<Tensor>;

/// `targets` has a tensor or a null for each of the first results. Every call starts from one
/// random state.
Outputs call_op(Context context, const char* op, Values args, std::span<const Tensor> targets = {});

/// Placeholders for the results. It throws if the op does not take the arguments.
std::vector<Value> infer_op(Context context, const char* op, Values args);

/// Whether an error from a call whose arguments suit its op is about their values. A device reports
/// it when it next synchronises.
inline bool is_about_data(const Error& error) {
  return error.code() == OD_OUT_OF_RANGE || error.code() == OD_DIVISION_BY_ZERO ||
         error.code() == OD_INVALID_ARGUMENT;
}

}  // namespace opdock::conformance
