#pragma once

#include <exception>

#include "tools/cli/table.hpp"

namespace opdock::cli {

inline constexpr int kFailure = 1;
inline constexpr int kWrongUsage = 2;

/// For a command whose status 1 is a verdict, so that an error which prevents one is 2.
template <class Passes>
int status_of_verdict(const Passes& passes) {
  try {
    const bool has_passed = passes();
    finish_output();
    return has_passed ? 0 : kFailure;
  } catch (const std::exception& error) {
    announce(error.what());
    return kWrongUsage;
  }
}

}  // namespace opdock::cli
