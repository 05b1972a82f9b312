// The functions that formulas are made of. See `od_function`.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "opdock/c/formula.h"

namespace opdock {

struct BaseFunction {
  /// How the result's dtype follows from the operands'.
  enum class Typing : uint8_t { special, arithmetic, magnitude, comparison, logical };

  std::string_view name;
  int operands;
  Typing typing;
};

/// In the order of `od_function`.
inline constexpr auto kBaseFunctions = std::to_array<BaseFunction>({
    {"<input>", 0, BaseFunction::Typing::special},
    {"<constant>", 0, BaseFunction::Typing::special},
    {"cast", 1, BaseFunction::Typing::special},
    {"where", 3, BaseFunction::Typing::special},
    {"add", 2, BaseFunction::Typing::arithmetic},
    {"sub", 2, BaseFunction::Typing::arithmetic},
    {"mul", 2, BaseFunction::Typing::arithmetic},
    {"div", 2, BaseFunction::Typing::arithmetic},
    {"truncate_div", 2, BaseFunction::Typing::arithmetic},
    {"floor_divide", 2, BaseFunction::Typing::arithmetic},
    {"pow", 2, BaseFunction::Typing::arithmetic},
    {"maximum", 2, BaseFunction::Typing::arithmetic},
    {"minimum", 2, BaseFunction::Typing::arithmetic},
    {"neg", 1, BaseFunction::Typing::arithmetic},
    {"abs", 1, BaseFunction::Typing::magnitude},
    {"floor", 1, BaseFunction::Typing::arithmetic},
    {"ceil", 1, BaseFunction::Typing::arithmetic},
    {"sqrt", 1, BaseFunction::Typing::arithmetic},
    {"exp", 1, BaseFunction::Typing::arithmetic},
    {"log", 1, BaseFunction::Typing::arithmetic},
    {"tanh", 1, BaseFunction::Typing::arithmetic},
    {"sigmoid", 1, BaseFunction::Typing::arithmetic},
    {"erf", 1, BaseFunction::Typing::arithmetic},
    {"erfc", 1, BaseFunction::Typing::arithmetic},
    {"equal", 2, BaseFunction::Typing::comparison},
    {"ne", 2, BaseFunction::Typing::comparison},
    {"less", 2, BaseFunction::Typing::comparison},
    {"less_equal", 2, BaseFunction::Typing::comparison},
    {"logical_and", 2, BaseFunction::Typing::logical},
    {"logical_or", 2, BaseFunction::Typing::logical},
    {"logical_not", 1, BaseFunction::Typing::logical},
});
static_assert(kBaseFunctions.size() == OD_FN_LOGICAL_NOT + 1);

constexpr std::optional<od_function> find_base_function(std::string_view name) {
  const auto* found = std::ranges::find(kBaseFunctions, name, &BaseFunction::name);
  if (found == kBaseFunctions.end()) {
    return std::nullopt;
  }
  return static_cast<od_function>(found - kBaseFunctions.begin());
}

}  // namespace opdock
