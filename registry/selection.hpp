// The one function that weighs kernels, for calls, graphs, `explain` and the support tables.
#pragma once

#include <string>
#include <vector>

#include "registry/inference.hpp"
#include "registry/kernel_table.hpp"

namespace opdock {

/// A call, or as much of one as is known.
struct Query {
  Facts facts;
  std::string_view platform{};
  std::span<const Inference::Broadcast> broadcasts{};
  std::span<const od_instruction> formula{};  // For `map`, if its arguments are not known.
};

/// What the core must do to the operands before a kernel can have them.
struct Adaptation {
  bool make_contiguous = false;
  bool expand = false;  // Write broadcast operands out in full.
  bool widen = false;   // Cast half types to float32, and the results back.

  bool any() const { return make_contiguous || expand || widen; }
};

struct Verdict {
  const Candidate* candidate;
  std::string refusal{};  // Empty if the manifest accepts the call.
  Adaptation adaptation{};
  std::vector<std::string> conditions{};  // The limits that the query leaves open.

  bool is_viable() const { return refusal.empty(); }
};

/// The platform's kernels for the op, in the order to try them: those that take the call as it is,
/// then those that need it adapted, then those whose manifests refuse it.
std::vector<Verdict> select_kernels(const KernelTable& table, const Query& query);

/// The dtype by which kernels are chosen: the operands', or for an op without any, the result's.
DType dispatch_dtype(const Schema& op, Values args, DType result);

}  // namespace opdock
