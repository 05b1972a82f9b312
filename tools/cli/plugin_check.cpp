// `opdock plugin check`: a row for each op as it is finished, with its failures.
#include <fmt/format.h>
#include <sched.h>

#include "tools/cli/commands.hpp"
#include "tools/cli/table.hpp"
#include "tools/conformance/checker.hpp"

namespace opdock::cli {
namespace {

using conformance::Declared;
using conformance::Tally;
using conformance::Timing;

int processor_count() {
  cpu_set_t processors;
  require(sched_getaffinity(0, sizeof(processors), &processors) == 0, "cannot count processors");
  return CPU_COUNT(&processors);
}

std::string microseconds(double seconds) { return fmt::format("{:10.2f}", seconds * 1e6); }

class Summary {
 public:
  explicit Summary(std::span<const Declared> kernels) : kernels_(kernels) {}

  void add(size_t index, const Tally& tally) {
    require(tally.error.view().empty(), tally.error.view());
    const Declared& kernel = kernels_[index];
    if (index == 0) {
      fmt::print(kRow, "op", "platform", "dtypes", "passed", "elsewhere", "failed", "");
    }
    for (Counts* counts : {&row_, &total_}) {
      ++counts->kernels;
      counts->passed += tally.passed;
      counts->elsewhere += tally.elsewhere;
      counts->failed += tally.failed;
    }
    add_failures(kernel, tally);
    std::ranges::for_each(tally.timings, [&](const Timing& timing) { add_timing(timing); });
    const Declared* next = index + 1 < kernels_.size() ? &kernels_[index + 1] : nullptr;
    if (next == nullptr || next->op != kernel.op || next->platform != kernel.platform) {
      fmt::print(kRow, printable(kernel.op->name), kernel.platform, row_.kernels, row_.passed,
                 row_.elsewhere, row_.failed,
                 tally.is_its_own_reference ? "  compared with itself alone" : "");
      fmt::print("{}", std::exchange(failures_, ""));
      std::fflush(stdout);
      row_ = {};
    }
  }

  bool finish(const std::string& plugin, bool has_compared) const {
    if (timings_) {
      fmt::print("\n");
      timings_->print();
    }
    fmt::print("\n{}: {} kernels, {} cases {}, {} went elsewhere, {} failed\n", plugin,
               total_.kernels, total_.passed, has_compared ? "passed" : "ran unjudged",
               total_.elsewhere, total_.failed);
    return total_.failed == 0;
  }

 private:
  static constexpr const char* kRow = "{:<28} {:<10} {:>6} {:>7} {:>9} {:>7}{}\n";

  struct Counts {
    int kernels = 0;
    int passed = 0;
    int elsewhere = 0;
    int failed = 0;
  };

  void add_failures(const Declared& kernel, const Tally& tally) {
    std::istringstream lines{std::string(tally.failures.view())};
    for (std::string line; std::getline(lines, line);) {
      const bool is_detail = line.starts_with(' ');
      failures_ += printable(
          is_detail ? line : text("FAILED ", kernel.op->name, " in ", kernel.dtype, ": ", line));
      failures_ += '\n';
    }
  }

  void add_timing(const Timing& timing) {
    if (timing.call.view().empty()) {
      return;
    }
    if (!timings_) {
      timings_.emplace(Table::Row{" time (us)", "other (us)", "speed-up", "other", "call"});
    }
    const bool has_other = !timing.other_plugin.view().empty();
    timings_->add({microseconds(timing.seconds),
                   has_other ? microseconds(timing.other_seconds) : "",
                   has_other ? fmt::format("{:7.2f}x", timing.other_seconds / timing.seconds) : "",
                   std::string(timing.other_plugin.view()), std::string(timing.call.view())});
  }

  std::span<const Declared> kernels_;
  std::optional<Table> timings_;
  Counts row_;
  Counts total_;
  std::string failures_;
};

}  // namespace

bool check_plugin(const conformance::Options& options) {
  const conformance::Subject subject(options.plugin);
  const std::vector<Declared> kernels = subject.kernels(options);
  Summary summary(kernels);
  // Each worker makes its own, since neither threads nor devices survive a fork.
  std::optional<conformance::Checker> checker;
  const auto work = [&](size_t index, Tally& tally) {
    (checker ? *checker : checker.emplace(subject, options)).check(kernels[index], tally);
  };
  // Several workers would disturb each other's times.
  const int workers = options.time ? 1 : processor_count();
  // One case runs in this process, where a debugger finds it.
  const int jobs = options.jobs.value_or(options.only_case ? 0 : workers);
  conformance::run_in_workers(kernels.size(), jobs, work,
                              [&](size_t index, const Tally& tally) { summary.add(index, tally); });
  return summary.finish(subject.manifest().name, !options.no_compare);
}

}  // namespace opdock::cli
