// Timing a plugin's kernel beside the one that would run without the plugin.
#pragma once

#include "opdock/runtime.hpp"
#include "tools/conformance/subject.hpp"
#include "tools/conformance/workers.hpp"

namespace opdock::conformance {

/// Whether a case is an eager call on dense operands with everyday values.
bool is_worth_timing(const Case& call);

class Timer {
 public:
  explicit Timer(const Subject& subject);

  /// If the plugin provides the platform, the other side runs on the CPU.
  void time(const Case& call, uint64_t seed, const std::string& device, Timing& timing) const;

 private:
  const Manifest& manifest_;
  Runtime with_plugin_;
  Runtime without_plugin_;
};

}  // namespace opdock::conformance
