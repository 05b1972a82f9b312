#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace opdock {

/// The position of the name in `known` nearest to `given`, if any is near.
std::optional<size_t> nearest_name(std::string_view given, std::span<const std::string_view> known);

/// "; did you mean X?" for that name, or nothing.
std::string suggestion(std::string_view given, std::span<const std::string_view> known);

}  // namespace opdock
