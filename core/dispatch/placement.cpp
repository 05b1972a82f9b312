#include "core/dispatch/placement.hpp"

#include <algorithm>

#include "registry/formula.hpp"

namespace opdock::core {

bool has_kernels_for_pieces(const Target& target, std::span<const od_instruction> code) {
  return std::ranges::all_of(code, [&](const od_instruction& instruction) {
    if (kBaseFunctions[instruction.function].operands == 0) {
      return true;
    }
    const DType dtype = instruction.function == OD_FN_WHERE ? instruction.dtype
                                                            : code[instruction.operands[0]].dtype;
    return std::ranges::any_of(
        target.select({.op = builtin(kBaseFunctions[instruction.function].name), .dtype = dtype}),
        &Verdict::is_viable);
  });
}

DType dtype_of_call(const Node& node) {
  return dispatch_dtype(*node.op, node.args,
                        is_tensor(node.results[0]) ? node.output()->dtype : OD_NO_DTYPE);
}

bool stays_on_platform(const Target& target, const Node& node,
                       const std::function<bool(const Facts&)>& has_kernel) {
  const Schema& op = *node.op;
  if (op.kind == OD_KIND_VIEW || op.kind == OD_KIND_HOST ||
      has_kernel({.op = op, .dtype = dtype_of_call(node)})) {
    return true;
  }
  if (op.kind != OD_KIND_FORMULA) {
    return false;
  }
  ValueArena arena;
  const Formula formula = build_formula(op, node.args);
  return has_kernel({builtin("map"), formula.map_args(arena), node.output()->dtype}) ||
         has_kernels_for_pieces(target, formula.code);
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
