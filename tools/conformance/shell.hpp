#pragma once

#include <algorithm>
#include <locale>
#include <string>
#include <string_view>

namespace opdock::conformance {

/// A path as one word of a command that a user will paste, where it is not taken for an option.
inline std::string quoted_for_shell(const std::string& path) {
  const auto is_safe = [](char letter) {
    return std::isalnum(letter, std::locale::classic()) ||
           std::string_view("_-/.").find(letter) != std::string_view::npos;
  };
  std::string word = (path.starts_with('-') ? "./" : "") + path;
  if (std::ranges::all_of(word, is_safe)) {
    return word;
  }
  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  }
  return quoted + "'";
}

}  // namespace opdock::conformance
