// The dtypes and shapes of a call's results.
#pragma once

#include <optional>
#include <vector>

#include "registry/schema.hpp"

namespace opdock {

struct TensorType {
  DType dtype = OD_NO_DTYPE;
  std::optional<Dims> sizes{};  // None while the rank is unknown.
};

struct Inference {
  struct Broadcast {
    size_t parameter;
    Dims sizes;
  };

  /// One for each result of the op. None where the call does not want it.
  std::vector<std::optional<TensorType>> outputs;
  /// The order of axes in memory that suits the operands, outermost first. Row-major if empty.
  Dims order;
  /// The shapes that operands are read as, for a kernel that cannot broadcast them itself.
  std::vector<Broadcast> broadcasts;
};

/// What a view op makes of its first argument.
struct Layout {
  Dims sizes;
  Dims strides;
  int64_t offset = 0;       // In elements.
  bool needs_copy = false;  // If so, the strides are those of a contiguous copy.
};

/// Whether two sizes are equal, or may turn out to be.
constexpr bool agree(int64_t left, int64_t right) {
  return left == right || left == kUnknown || right == kUnknown;
}

/// Whether `infer` serves this op: a view, a formula, or a primitive whose rule is built in.
bool has_rule(const Schema& op);

/// Checks canonical arguments against each other, and fills `inference`. Sizes may be unknown. If
/// it throws OD_NOT_KNOWN, what it has filled in still holds.
void infer(const Schema& op, Values args, Inference& inference);

DType view_dtype(const Schema& op, DType input);

/// Applies a view op's rule to canonical arguments.
Layout view_layout(const Schema& op, Values args);

}  // namespace opdock
