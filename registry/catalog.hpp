// The ops that exist: the built-in ones, and those that one runtime's plugins declare.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "registry/schema.hpp"

namespace opdock {

struct CompiledSpec {
  std::string_view name;
  std::string_view family;
  std::string_view encoded;
};

/// In order of name. opgen writes this function.
std::span<const CompiledSpec> compiled_specs();

/// A built-in op, or null. Its spec is decoded when it is first asked for.
const Schema* find_builtin(std::string_view name);
/// The same, throwing OD_NOT_FOUND with a suggestion.
const Schema& builtin(std::string_view name);

class Catalog {
 public:
  size_t size() const { return compiled_specs().size() + added_.size(); }
  const Schema& at(size_t index) const;
  std::optional<size_t> index_of(std::string_view name) const;
  /// Throws OD_NOT_FOUND with a suggestion.
  const Schema& get(std::string_view name) const;
  bool owns(const Schema& op) const { return op.index < size() && &at(op.index) == &op; }

  void add(const Document& spec, std::string_view family);
  /// Forgets the ops that were added after the catalog had this size.
  void truncate(size_t size) { added_.resize(size - compiled_specs().size()); }

 private:
  std::vector<std::unique_ptr<const Schema>> added_;
};

}  // namespace opdock
