// The tests in limits, warnings and `when` clauses. docs/plugins.md lists what they can say.
#pragma once

#include <optional>
#include <string>

#include "registry/expression.hpp"
#include "registry/value_arena.hpp"

namespace opdock {

class Schema;

/// What is known about a call. Support tables know no arguments, and often no variant.
struct Facts {
  const Schema& op;
  std::optional<Values> args{};
  DType dtype = OD_NO_DTYPE;
  std::optional<std::string_view> variant{};
  std::optional<bool> eager{};
};

class Condition {
 public:
  /// One that always holds.
  Condition() = default;
  /// The same, if `node` is null.
  explicit Condition(const Document* node);

  bool is_always() const { return !expression_; }
  const std::string& source() const { return source_; }

  /// Requires every name to be a parameter of `op` or a fact, and every function to exist.
  void check_names(const Schema& op) const;

  /// No answer if it depends on something that the facts leave open.
  std::optional<bool> holds(const Facts& facts) const;

 private:
  std::optional<Expression> expression_;
  std::string source_;
  std::string place_;
};

}  // namespace opdock
