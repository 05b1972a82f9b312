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

int processor_count() {
  cpu_set_t processors;
  require(sched_getaffinity(0, sizeof(processors), &processors) == 0, "cannot count processors");
  return CPU_COUNT(&processors);
}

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

  std::span<const Declared> kernels_;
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
  // One case runs in this process, where a debugger finds it.
  const int jobs = options.jobs.value_or(options.only_case ? 0 : processor_count());
  conformance::run_in_workers(kernels.size(), jobs, work,
                              [&](size_t index, const Tally& tally) { summary.add(index, tally); });
  return summary.finish(subject.manifest().name, !options.no_compare);
}

}  // namespace opdock::cli
