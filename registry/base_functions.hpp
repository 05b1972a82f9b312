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
  enum class Typing : uint8_t { special, arithmetic, magnitude, pairing, comparison, logical };

  std::string_view name;
  int operands;
  Typing typing;
  /// Whether it can divide an integer by zero, which is an error.
  bool divides = false;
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
    {"truncate_div", 2, BaseFunction::Typing::arithmetic, true},
    {"floor_divide", 2, BaseFunction::Typing::arithmetic, true},
    {"pow", 2, BaseFunction::Typing::arithmetic, true},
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
    {"trunc", 1, BaseFunction::Typing::arithmetic},
    {"round_even", 1, BaseFunction::Typing::arithmetic},
    {"fmod", 2, BaseFunction::Typing::arithmetic, true},
    {"floor_mod", 2, BaseFunction::Typing::arithmetic, true},
    {"copysign", 2, BaseFunction::Typing::arithmetic},
    {"nextafter", 2, BaseFunction::Typing::arithmetic},
    {"ldexp", 2, BaseFunction::Typing::arithmetic},
    {"hypot", 2, BaseFunction::Typing::arithmetic},
    {"signbit", 1, BaseFunction::Typing::comparison},
    {"real", 1, BaseFunction::Typing::magnitude},
    {"imag", 1, BaseFunction::Typing::magnitude},
    {"complex", 2, BaseFunction::Typing::pairing},
    {"bitwise_and", 2, BaseFunction::Typing::arithmetic},
    {"bitwise_or", 2, BaseFunction::Typing::arithmetic},
    {"bitwise_xor", 2, BaseFunction::Typing::arithmetic},
    {"bitwise_left_shift", 2, BaseFunction::Typing::arithmetic},
    {"bitwise_right_shift", 2, BaseFunction::Typing::arithmetic},
    {"population_count", 1, BaseFunction::Typing::arithmetic},
    {"gcd", 2, BaseFunction::Typing::arithmetic},
    {"exp2", 1, BaseFunction::Typing::arithmetic},
    {"expm1", 1, BaseFunction::Typing::arithmetic},
    {"log2", 1, BaseFunction::Typing::arithmetic},
    {"log10", 1, BaseFunction::Typing::arithmetic},
    {"log1p", 1, BaseFunction::Typing::arithmetic},
    {"sin", 1, BaseFunction::Typing::arithmetic},
    {"cos", 1, BaseFunction::Typing::arithmetic},
    {"tan", 1, BaseFunction::Typing::arithmetic},
    {"asin", 1, BaseFunction::Typing::arithmetic},
    {"acos", 1, BaseFunction::Typing::arithmetic},
    {"atan", 1, BaseFunction::Typing::arithmetic},
    {"atan2", 2, BaseFunction::Typing::arithmetic},
    {"sinh", 1, BaseFunction::Typing::arithmetic},
    {"cosh", 1, BaseFunction::Typing::arithmetic},
    {"asinh", 1, BaseFunction::Typing::arithmetic},
    {"acosh", 1, BaseFunction::Typing::arithmetic},
    {"atanh", 1, BaseFunction::Typing::arithmetic},
    {"erfinv", 1, BaseFunction::Typing::arithmetic},
    {"lgamma", 1, BaseFunction::Typing::arithmetic},
    {"digamma", 1, BaseFunction::Typing::arithmetic},
    {"polygamma", 2, BaseFunction::Typing::arithmetic},
    {"zeta", 2, BaseFunction::Typing::arithmetic},
    {"igamma", 2, BaseFunction::Typing::arithmetic},
    {"igammac", 2, BaseFunction::Typing::arithmetic},
    {"bessel_i0e", 1, BaseFunction::Typing::arithmetic},
    {"bessel_i1e", 1, BaseFunction::Typing::arithmetic},
    {"bessel_j0", 1, BaseFunction::Typing::arithmetic},
    {"bessel_j1", 1, BaseFunction::Typing::arithmetic},
    {"bessel_k0e", 1, BaseFunction::Typing::arithmetic},
    {"bessel_k1e", 1, BaseFunction::Typing::arithmetic},
    {"bessel_y0", 1, BaseFunction::Typing::arithmetic},
    {"bessel_y1", 1, BaseFunction::Typing::arithmetic},
});
static_assert(kBaseFunctions.size() == OD_FN_BESSEL_Y1 + 1);

/// What a spec's formula may call besides, which is settled when its instructions are made.
inline constexpr auto kFormulaHelpers =
    std::to_array<std::string_view>({"dtype", "epsilon", "fail", "largest", "or_else", "smallest"});

constexpr std::optional<od_function> find_base_function(std::string_view name) {
  const auto* found = std::ranges::find(kBaseFunctions, name, &BaseFunction::name);
  if (found == kBaseFunctions.end()) {
    return std::nullopt;
  }
  return static_cast<od_function>(found - kBaseFunctions.begin());
}

}  // namespace opdock
