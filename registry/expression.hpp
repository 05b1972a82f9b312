// The small language of formulas, limits and warnings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "opdock/c/types.h"
#include "registry/document.hpp"

namespace opdock {

/// An operator is a call of the op that does its work: `a < b` is `less(a, b)`. `a in b` is
/// `contains(b, a)`, `a[i]` is `index(a, i)`, and `[a, b]` is `list(a, b)`.
struct Expression {
  enum class Kind : uint8_t { number, string, name, call };

  Kind kind = Kind::number;
  std::string word{};  // The string, the name, or the function.
  od_value number{};
  std::vector<Expression> operands{};
};

inline constexpr size_t kMaxExpressionLength = 2048;

/// The syntax and precedence are Python's, except that comparisons do not chain.
Expression parse_expression(std::string_view source);
/// The same, with the node's place in errors.
Expression parse_expression(const Document& node);

/// An integer, a float, `true` or `false`, if that is all of `word`.
std::optional<od_value> parse_number(std::string_view word);

}  // namespace opdock
