// Chains of instructions that are measurably faster as one loop.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "plugins/cpu/formula/loop.hpp"

namespace opdock::cpu {

struct Shortcut {
  Loop loop;
  /// Positions of instructions, as in `od_instruction`.
  std::array<int32_t, 3> operands;
};

/// A loop that gives the last instruction's value from those of some earlier ones.
std::optional<Shortcut> find_shortcut(std::span<const od_instruction> formula);

}  // namespace opdock::cpu
