#pragma once

#include <optional>

#include "opdock/arguments.hpp"

namespace opdock::composites {

using Seed = std::optional<int64_t>;

inline Int seed_argument(Seed seed) { return seed ? Int(*seed) : Int(); }

}  // namespace opdock::composites
