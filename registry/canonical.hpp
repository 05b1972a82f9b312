// Checking a call's arguments against its op's spec.
#pragma once

#include "registry/schema.hpp"

namespace opdock {

/// Whether a call may hold sizes and integers that are not known yet.
enum class Knowledge : uint8_t { complete, partial };

/// The arguments in the form that rules, composites and kernels get: see `od_call`. A tensor that
/// stands for integers must be symbolic, or on the CPU. Canonical arguments pass unchanged.
std::span<od_value> canonicalize(const Schema& op, Values args, ValueArena& arena,
                                 Knowledge knowledge);

/// The dtype that a call runs in and its promoted operands are cast to: that of the first one if
/// the op does not promote, and OD_NO_DTYPE if there is none. It throws if the op does not take it.
DType operand_dtype(const Schema& op, Values args);

/// The formula that applies to these arguments. Without the dtype that they are promoted to, it
/// passes over the formulas that depend on that.
const FormulaChoice& choose_formula(const Schema& op, Values args, DType dtype = OD_NO_DTYPE);

/// An axis that may count from the last, as one that does not.
int64_t wrap_axis(int64_t axis, int rank, std::string_view name);

}  // namespace opdock
