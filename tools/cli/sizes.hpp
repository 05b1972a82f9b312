#pragma once

#include <algorithm>
#include <charconv>
#include <string_view>

#include "opdock/dims.hpp"

namespace opdock::cli {

/// Reads "2,3", "2x3", "[2, 3]", or "(2L, 3L)" as old NumPy wrote it. "()" has no axes.
inline Dims parse_sizes(std::string_view shape) {
  constexpr std::string_view kSeparators = " ,xL()[]";
  Dims sizes;
  for (size_t start = shape.find_first_not_of(kSeparators); start != std::string_view::npos;) {
    int64_t size = 0;
    const auto [end, error] = std::from_chars(shape.begin() + start, shape.end(), size);
    require(error == std::errc() && size >= 0, "\"", shape, "\" is not a shape such as 2,3");
    sizes.push_back(size);
    start = shape.find_first_not_of(kSeparators, end - shape.begin());
  }
  return sizes;
}

}  // namespace opdock::cli
