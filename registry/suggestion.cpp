#include "registry/suggestion.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "opdock/error.hpp"

namespace opdock {
namespace {

size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : left) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column < row.size(); ++column) {
      const size_t replaced = diagonal + (letter == right[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::optional<size_t> nearest_name(std::string_view given,
                                   std::span<const std::string_view> known) {
  constexpr size_t kLongestName = 64;
  if (given.size() > kLongestName) {
    return {};
  }
  size_t nearest = std::max<size_t>(2, given.size() / 3) + 1;
  std::string_view best;
  for (const std::string_view name : known) {
    const size_t distance = edit_distance(given, name);
    // Of two that are as near, one of the same length may have just two letters swapped.
    const bool wins_tie = distance == nearest && !best.empty() && best.size() != given.size() &&
                          name.size() == given.size();
    if ((distance < nearest || wins_tie) && distance < name.size()) {
      nearest = distance;
      best = name;
    }
  }
  return best.empty() ? std::nullopt
                      : std::optional<size_t>(std::ranges::find(known, best) - known.begin());
}

std::string suggestion(std::string_view given, std::span<const std::string_view> known) {
  const std::optional<size_t> nearest = nearest_name(given, known);
  return nearest ? text("; did you mean ", known[*nearest], "?") : std::string();
}

}  // namespace opdock
