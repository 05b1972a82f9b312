// The checks on a call that need the core's tensors, beyond those of its spec.
#pragma once

#include <functional>

#include "core/tensor/handle.hpp"
#include "registry/canonical.hpp"

namespace opdock::core {

/// Runs `body`, and puts `subject` before the message of what it throws.
template <class Body>
decltype(auto) naming_errors(std::string_view subject, const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    fail(error.code(), subject, ": ", error.what());
  }
}

void require_handle(const od_tensor* tensor);

/// `canonicalize`, after bringing to the CPU the tensors that stand for integers. The arguments of
/// an alias come out as those of the op that it names.
std::span<od_value> check_arguments(const Schema& called, Values args, ValueArena& arena,
                                    Knowledge knowledge);

/// Replaces each canonical operand that is not of the call's dtype with `cast(operand, dtype)`.
void promote_operands(const Schema& op, std::span<od_value> args, ValueArena& arena,
                      const std::function<od_tensor*(od_tensor*, DType)>& cast);

/// The parameter that this call writes its first result into, if it writes.
std::optional<size_t> written_parameter(const Schema& called, Values args);

/// Whether this call also updates arguments, as its spec's `updates` says.
bool updates_arguments(const Schema& called, Values args);

/// Requires that `value` may be written into `target`, as far as their types are known.
void check_target(const od_tensor& target, const od_tensor& value);

/// The device that a call runs on: that of its operands, or without any, of its context.
Device& device_for(const od_context& context, std::span<od_tensor* const> operands);

/// The context for the calls of an op that runs step by step.
od_context where_operands_are(const od_context& context, Values args);

}  // namespace opdock::core
