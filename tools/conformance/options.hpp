#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace opdock::conformance {

/// docs/conformance.md describes them.
struct Options {
  std::string plugin;
  std::vector<std::string> ops;
  std::vector<std::string> dtypes;
  std::string device;
  std::optional<size_t> only_case;
  uint64_t seed = 0;
  std::optional<int> jobs;
  int timeout = 300;
  bool time = false;
  bool quick = false;
  bool no_compare = false;
};

}  // namespace opdock::conformance
