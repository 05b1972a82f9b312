#include "core/dispatch/placement.hpp"

#include <algorithm>

namespace opdock::core {

std::optional<Facts> call_for(const od_instruction& instruction,
                              std::span<const od_instruction> code) {
  const BaseFunction& function = kBaseFunctions[instruction.function];
  if (function.operands == 0) {
    return std::nullopt;
  }
  return Facts{.op = builtin(function.name),
               .dtype = instruction.function == OD_FN_WHERE ? instruction.dtype
                                                            : code[instruction.operands[0]].dtype};
}

bool has_kernels_for_pieces(const Target& target, std::span<const od_instruction> code) {
  return std::ranges::all_of(code, [&](const od_instruction& instruction) {
    const std::optional<Facts> call = call_for(instruction, code);
    return !call || std::ranges::any_of(target.select(*call), &Verdict::is_viable);
  });
}

void Refusals::add(const Candidate& candidate, std::string_view reason) {
  reasons_ += text(reasons_.empty() ? "" : "; ", candidate.manifest->name, ": ", reason);
}

std::string Refusals::describe(std::string_view platform, std::string_view op, DType dtype) const {
  return text("no kernel on ", platform, " takes ", op, " in ", dtype,
              reasons_.empty() ? "" : " (" + reasons_ + ")");
}

void Refusals::forbid_fallback(std::string_view platform, std::string_view op, DType dtype) const {
  fail(OD_UNSUPPORTED, describe(platform, op, dtype),
       ", and falling back to the CPU is turned off");
}

}  // namespace opdock::core
