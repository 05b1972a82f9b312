#pragma once

#include "tools/conformance/array.hpp"
#include "tools/conformance/case.hpp"

namespace opdock::conformance {

/// The elements of each of a case's operands. They depend on nothing but the case and the seed.
std::vector<Array> make_data(const Case& call, uint64_t seed);

}  // namespace opdock::conformance
