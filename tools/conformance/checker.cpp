#include "tools/conformance/checker.hpp"

#include <map>
#include <random>
#include <set>

#include "opdock/query.hpp"
#include "registry/catalog.hpp"
#include "tools/conformance/shell.hpp"

namespace opdock::conformance {
namespace {

constexpr int kFailuresShown = 3;
/// Odd, so that work is split unevenly on any machine.
constexpr int kThreads = 3;

uint64_t seed_for(uint64_t seed, const Declared& declared, size_t number) {
  const std::string key = text(seed, declared.op->name, declared.dtype, number);
  std::seed_seq sequence(key.begin(), key.end());
  return std::mt19937_64(sequence)();
}

void append_message(void* all, od_log_kind /*kind*/, const char* message) {
  *static_cast<std::string*>(all) += message;
}

void add_failure(Tally& tally, const std::string& reason) {
  if (++tally.failed <= kFailuresShown) {
    tally.failures.append(text(reason, "\n", tally.running.view()));
  }
}

}  // namespace

Checker::Checker(const Subject& subject, const Options& options)
    : subject_(subject),
      options_(options),
      trusted_(
          {.thread_count = 1, .only_given_paths = true, .plugin_paths = subject.reference_paths()}),
      tested_({.thread_count = kThreads,
               .fallback = OD_FALLBACK_SILENT,
               .plugin_paths = {subject.path()},
               .preferred_plugins = {subject.manifest().name},
               .logger = {&warnings_, append_message}}) {
  // Alone in a runtime, it is the only library that is opened to learn whether it can be.
  const Runtime alone(
      {.thread_count = 1, .only_given_paths = true, .plugin_paths = {subject.path()}});
  const auto require_open = [](const od_plugin_info& plugin) {
    require(plugin.state == OD_PLUGIN_OPEN, "plugin ", plugin.name, " is skipped: ", plugin.reason);
  };
  query::visit<od_plugin_info>(require_open, api().visit_plugins, alone.context().get(),
                               /*open=*/1);
  if (options.time) {
    timer_.emplace(subject);
  }
}

void Checker::check(const Declared& declared, Tally& tally) const {
  restart_watchdog(options_.timeout);
  const Using in_use(trusted_.context());
  const Context device =
      tested_.context().device(options_.device.empty() ? declared.platform : options_.device);
  require(bytes_of(declared.dtype) > 0, "no cases can be made in ", declared.dtype);
  const Reference reference = reference_for(declared, device, tally);
  const Bench bench{declared, subject_.manifest().name, device,
                    options_.no_compare ? nullptr : &reference, warnings_};
  const Suite suite(declared, tested_.context());
  const std::string command = command_for(declared, device);
  require(options_.only_case.value_or(0) <= suite.cases().size(), declared.op->name, " in ",
          declared.dtype, " has ", suite.cases().size(), " cases");

  // Why the kernel, under the name "", and each of its base functions has not run. Null if it has.
  std::map<std::string_view, std::optional<std::string>> unproven{
      {"", suite.cases().empty() ? "no case could be made: " + suite.first_objection() : ""}};
  std::vector<size_t> passed;
  for (size_t number = 1; number <= suite.cases().size(); ++number) {
    const Case& call = suite.cases()[number - 1];
    const uint64_t seed = seed_for(options_.seed, declared, number);
    if (options_.only_case ? number != options_.only_case
                           : !unproven[""] && !is_sampled(declared, call, seed)) {
      continue;
    }
    restart_watchdog(options_.timeout);
    tally.running.clear();
    tally.running.append(text("  ", call.describe(), "\n  ", command, " --case ", number, "\n"));
    const Outcome outcome = try_case(bench, call, seed);
    const bool has_run = outcome.kind != Outcome::Kind::elsewhere;
    for (const std::string_view name : {std::string_view(), call.function}) {
      std::optional<std::string>& reason = unproven.try_emplace(name, "").first->second;
      if (has_run && outcome.kind != Outcome::Kind::raised) {
        reason.reset();
      } else if (reason && reason->empty()) {
        reason = outcome.reason;
      }
    }
    if (outcome.kind == Outcome::Kind::failed) {
      add_failure(tally, outcome.reason);
    } else {
      ++(has_run ? tally.passed : tally.elsewhere);
    }
    if (outcome.kind == Outcome::Kind::passed) {
      passed.push_back(number);
    }
  }

  tally.running.clear();
  tally.running.append(text("  ", command, "\n"));
  for (const auto& [name, reason] : unproven) {
    // One case may be meant to raise an error, and a sample may hold only such cases of a function.
    const bool is_whole = !options_.only_case && (name.empty() || !options_.quick);
    if (reason && (is_whole || (name.empty() && tally.passed == 0))) {
      add_failure(tally, text(name.empty() ? "it" : name, " is declared and never ran",
                              reason->empty() ? "" : ": ", *reason));
    }
  }
  if (timer_ && tally.failed == 0 && (declared.is_first_dtype || !options_.dtypes.empty())) {
    time(declared, suite, passed, tally);
  }
}

void Checker::time(const Declared& declared, const Suite& suite, std::span<const size_t> passed,
                   Tally& tally) const {
  const auto case_of = [&](size_t number) -> const Case& { return suite.cases()[number - 1]; };
  std::vector<size_t> numbers;
  std::ranges::copy_if(passed, std::back_inserter(numbers), is_worth_timing, case_of);
  if (numbers.empty()) {
    return;
  }
  const size_t largest =
      std::ranges::max(numbers, {}, [&](size_t number) { return case_of(number).element_count(); });
  Timing* timing = tally.timings.data();
  for (const size_t number : std::set{numbers.front(), largest}) {
    restart_watchdog(options_.timeout);
    timer_->time(case_of(number), seed_for(options_.seed, declared, number),
                 options_.device.empty() ? declared.platform : options_.device, *timing++);
  }
}

Reference Checker::reference_for(const Declared& declared, Context device, Tally& tally) const {
  const Schema& op = *declared.op;
  const bool is_built_in = find_builtin(op.name) != nullptr;
  if (is_built_in || op.kind == OD_KIND_FORMULA) {
    return {trusted_.context(), true, !is_built_in};
  }
  // The plugin's own op: its definition, unless the plugin has a kernel for it on the CPU too.
  tally.is_its_own_reference = op.kind != OD_KIND_COMPOSITE || declared.platform == "cpu";
  return {tally.is_its_own_reference ? device : tested_.context(), !tally.is_its_own_reference,
          false};
}

bool Checker::is_sampled(const Declared& declared, const Case& call, uint64_t seed) const {
  constexpr int64_t kLarge = 50'000;
  if (options_.quick) {
    return declared.is_first_dtype && seed % 3 == 0;
  }
  // On a device, most cases cost a compilation.
  const bool is_host = declared.platform == "cpu";
  return call.is_essential || (is_host && call.element_count() < kLarge) ||
         declared.is_first_dtype || !options_.dtypes.empty() || seed % (is_host ? 4 : 160) == 0;
}

std::string Checker::command_for(const Declared& declared, Context device) const {
  const int index = api().device_index(device.get()->device);
  return text("opdock plugin check ", quoted_for_shell(options_.plugin), " --device ",
              declared.platform, index == 0 ? "" : text(":", index), " --op ", declared.op->name,
              " --dtype ", declared.dtype, " --seed ", options_.seed);
}

}  // namespace opdock::conformance
