// Running one case on the plugin's kernel, and judging what it did.
#pragma once

#include "tools/conformance/reference.hpp"
#include "tools/conformance/suite.hpp"

namespace opdock::conformance {

struct Outcome {
  enum class Kind : uint8_t {
    passed,
    raised,     // It raised the error that the reference does.
    elsewhere,  // Dispatch did not give the call to the kernel.
    failed,
  };

  Kind kind;
  std::string reason{};
};

struct Bench {
  const Declared& declared;
  std::string_view plugin;
  Context device;               // In a runtime that prefers the plugin.
  const Reference* reference;   // Null to judge no values.
  const std::string& warnings;  // All that the device's runtime has given.
};

Outcome try_case(const Bench& bench, const Case& call, uint64_t seed);

}  // namespace opdock::conformance
