#pragma once

#include "tools/conformance/reference.hpp"

namespace opdock::conformance {

/// How `actual` differs from the reference's `expected` by more than the case allows, or nothing.
std::string find_difference(const Case& call, const std::vector<Array>& data,
                            const std::vector<Array>& actual, const std::vector<Array>& expected,
                            const Reference& reference);

}  // namespace opdock::conformance
