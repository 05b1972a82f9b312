#pragma once

#include <span>
#include <string>
#include <string_view>

namespace opdock {

/// "; did you mean X?" for the name in `known` nearest to `given`, or nothing if none is near.
std::string suggestion(std::string_view given, std::span<const std::string_view> known);

}  // namespace opdock
