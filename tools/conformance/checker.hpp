#pragma once

#include "opdock/runtime.hpp"
#include "tools/conformance/subject.hpp"
#include "tools/conformance/timing.hpp"
#include "tools/conformance/trial.hpp"
#include "tools/conformance/workers.hpp"

namespace opdock::conformance {

/// Checks declared kernels, one after another, within one worker.
class Checker {
 public:
  /// It throws if the plugin cannot be opened.
  Checker(const Subject& subject, const Options& options);

  void check(const Declared& declared, Tally& tally) const;

 private:
  Reference reference_for(const Declared& declared, Context device, Tally& tally) const;
  void time(const Declared& declared, const Suite& suite, std::span<const size_t> passed,
            Tally& tally) const;
  bool is_sampled(const Declared& declared, const Case& call, uint64_t seed) const;
  std::string command_for(const Declared& declared, Context device) const;

  const Subject& subject_;
  const Options& options_;
  std::string warnings_;  // All that the tested runtime has given.
  Runtime trusted_;
  Runtime tested_;
  std::optional<Timer> timer_;
};

}  // namespace opdock::conformance
