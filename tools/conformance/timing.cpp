#include "tools/conformance/timing.hpp"

#include <chrono>

#include "opdock/call.hpp"
#include "opdock/query.hpp"
#include "tools/conformance/data.hpp"
#include "tools/conformance/guarded.hpp"

namespace opdock::conformance {
namespace {

constexpr int kRounds = 7;
constexpr double kSecondsForATurn = 0.003;
constexpr od_logger kSilence{nullptr, [](void*, od_log_kind, const char*) {}};

/// One case in one runtime, with its operands in place.
class Side {
 public:
  Side(const Case& call, const std::vector<Array>& data, Context device)
      : device_(device), op_(call.op->name, device) {
    for (const Array& array : data) {
      tensors_.push_back(
          operands_.emplace_back(Guarded::input(array, Arrangement::dense, device)).tensor());
    }
    args_ = call.bind(tensors_, arena_);
    run(1);
    while (run(calls_) < kSecondsForATurn) {
      calls_ *= 2;
    }
  }

  void take_turn() { seconds_.push_back(run(calls_) / static_cast<double>(calls_)); }

  double median() {
    std::ranges::sort(seconds_);
    return seconds_[seconds_.size() / 2];
  }

  /// That of its last step.
  std::string plugin() const {
    std::string name = "core";
    const auto note = [&](const od_candidate& candidate) {
      name = candidate.chosen != 0 && *candidate.plugin != '\0' ? candidate.plugin : name;
    };
    query::visit<od_candidate>(note, api().explain, device_.get(), op_.get(), args_.data(),
                               args_.size());
    return name;
  }

 private:
  double run(int64_t calls) const {
    const auto start = std::chrono::steady_clock::now();
    for (int64_t count = 0; count < calls; ++count) {
      std::array<od_value, OD_MAX_RESULTS> results{};
      check(api().call(device_.get(), op_.get(), args_.data(), args_.size(), results.data()));
      for (od_value& result : std::span(results).first(op_->result_count)) {
        api().value_release(&result);
      }
    }
    device_.synchronize();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  Context device_;
  Op op_;
  std::vector<Guarded> operands_;
  std::vector<Tensor> tensors_;
  ValueArena arena_;
  Values args_;
  int64_t calls_ = 1;
  std::vector<double> seconds_;
};

}  // namespace

bool is_worth_timing(const Case& call) {
  const auto is_plain = [](const Operand* operand) {
    const bool is_everyday = operand->fill <= Fill::positive || operand->fill >= Fill::dominant;
    return is_everyday && operand->arrangement == Arrangement::dense && product(operand->sizes) > 0;
  };
  return !call.in_place && !call.has_constants() && std::ranges::all_of(call.operands(), is_plain);
}

Timer::Timer(const Subject& subject)
    : manifest_(subject.manifest()),
      with_plugin_({.fallback = OD_FALLBACK_SILENT,
                    .plugin_paths = {subject.path()},
                    .preferred_plugins = {manifest_.name},
                    .logger = kSilence}),
      without_plugin_({.fallback = OD_FALLBACK_SILENT,
                       .disabled_plugins = {manifest_.name},
                       .logger = kSilence}) {}

void Timer::time(const Case& call, uint64_t seed, const std::string& device, Timing& timing) const {
  const std::vector<Array> data = make_data(call, seed);
  Side own(call, data, with_plugin_.context().device(device));
  std::optional<Side> other;
  try {
    other.emplace(call, data,
                  without_plugin_.context().device(manifest_.provides ? "cpu" : device));
  } catch (const Error& error) {
    // The op is the plugin's own, or no other plugin has a kernel for it.
    if (error.code() != OD_NOT_FOUND && error.code() != OD_UNSUPPORTED) {
      throw;
    }
  }
  for (int round = 0; round < kRounds; ++round) {
    own.take_turn();
    if (other) {
      other->take_turn();
    }
  }
  timing.call.append(call.describe());
  timing.seconds = own.median();
  if (other) {
    timing.other_plugin.append(other->plugin());
    timing.other_seconds = other->median();
  }
}

}  // namespace opdock::conformance
