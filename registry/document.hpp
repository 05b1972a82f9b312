// The tree that specs and manifests are parsed from, with the place of each node for errors.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "opdock/error.hpp"

namespace opdock {

std::string lower_case(std::string_view text);

struct Document {
  enum class Kind : char { null = 'n', plain = 'p', quoted = 'q', list = 'l', map = 'm' };

  Kind kind = Kind::null;
  std::string key;  // Set in the children of a map.
  std::string scalar;
  std::vector<Document> children;
  std::shared_ptr<const std::string> file;
  int line = 0;

  /// Reads YAML. Past these limits, which aliases count toward, it refuses.
  static Document from_yaml(const std::string& yaml, const std::string& file);
  static constexpr int kMaxDepth = 32;
  static constexpr int kMaxNodes = 200'000;

  /// A form that takes microseconds to read, in which the built-in specs are compiled.
  std::string encode() const;
  static Document decode(std::string_view encoded, const std::string& file);

  bool is_scalar() const { return kind == Kind::plain || kind == Kind::quoted; }

  /// The value under `name`, in any letter case, or null if it is absent.
  const Document* find(std::string_view name) const;
  const Document& at(std::string_view name) const;
  /// Requires a map with no key outside `known`, and none twice.
  void allow_keys(std::initializer_list<std::string_view> known) const;

  const std::string& string() const;
  int64_t integer() const;
  bool boolean() const;
  /// The position of this word among `words`, in any letter case. `what` names them in the error.
  size_t choice(std::string_view what, std::span<const std::string_view> words) const;
  /// A list's items. One value on its own is a list of one.
  std::span<const Document> items() const;

  std::string string_or(std::string_view name, std::string_view fallback) const;
  bool boolean_or(std::string_view name, bool fallback) const;
  /// Empty if the key is absent.
  std::span<const Document> items_at(std::string_view name) const;

  /// "file:line".
  std::string place() const { return text(*file, ":", line); }

  template <class... Parts>
  [[noreturn]] void reject(const Parts&... parts) const {
    fail(OD_INVALID_ARGUMENT, place(), ": ", parts...);
  }
};

}  // namespace opdock
