// Whether a node can stay on a platform, as far as manifests tell without its sizes.
#pragma once

#include <functional>

#include "core/graph/graph.hpp"

namespace opdock::core {

/// Whether the target has a kernel for each instruction of a formula, as an op of its own.
bool has_kernels_for_pieces(const Target& target, std::span<const od_instruction> code);

/// The dtype that kernels for a lowered node are chosen by.
DType dtype_of_call(const Node& node);

/// `has_kernel` is asked about each call that could run the lowered node, until it says yes.
bool stays_on_platform(const Target& target, const Node& node,
                       const std::function<bool(const Facts&)>& has_kernel);

/// Why each kernel of a platform passed a call over.
class Refusals {
 public:
  void add(const Candidate& candidate, std::string_view reason);
  /// As in "no kernel on acme takes relu in float32 (acme: it needs count(input) <= 8)".
  std::string describe(std::string_view platform, std::string_view op, DType dtype) const;
  /// Throws that description, for a runtime that may not fall back.
  [[noreturn]] void forbid_fallback(std::string_view platform, std::string_view op,
                                    DType dtype) const;

 private:
  std::string reasons_;
};

}  // namespace opdock::core
