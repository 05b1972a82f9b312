// What dispatch and the support queries both ask, when a call may have to leave its platform.
#pragma once

#include "core/graph/graph.hpp"

namespace opdock::core {

/// The call that computes one instruction of a formula. An input or a constant needs none.
std::optional<Facts> call_for(const od_instruction& instruction,
                              std::span<const od_instruction> code);

/// Whether the target has a kernel for each instruction of a formula, as an op of its own.
bool has_kernels_for_pieces(const Target& target, std::span<const od_instruction> code);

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
