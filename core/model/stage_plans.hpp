#pragma once

#include <list>
#include <mutex>

#include "core/model/stages.hpp"
#include "core/plan/constant_store.hpp"
#include "core/plan/frame.hpp"

namespace opdock::core {

/// The plans of one stage: one for each signature of its inputs, with the least recently used
/// dropped.
class StagePlans {
 public:
  static constexpr size_t kMaxPlans = 64;
  static constexpr size_t kMaxOwnBytes = size_t{256} << 20;  // Beside the newest plan's.

  /// What the stages of a model share. One of them plans at a time.
  struct Shared {
    const Device& device;
    ConstantStore constants{};
    std::mutex planning{};
  };

  StagePlans(const Stage& stage, Shared& shared) : stage_(stage), shared_(shared) {}

  /// Keyed inputs are contiguous and on the CPU, and the others on the model's device.
  void run(const od_context& context, std::span<od_tensor* const> inputs,
           std::span<od_value> outputs, const od_profiler* profiler);
  /// Plans for inputs that need have no data, unless they are keyed.
  void plan_ahead(std::span<od_tensor* const> inputs) { find_or_plan(inputs); }

 private:
  struct Entry {
    std::vector<uint64_t> key;
    std::unique_ptr<const Plan> plan;
    std::vector<std::unique_ptr<Frame>> idle_frames{};
  };

  std::shared_ptr<Entry> find_or_plan(std::span<od_tensor* const> inputs);
  std::shared_ptr<Entry> find(std::span<const uint64_t> key);
  std::unique_ptr<Plan> plan(std::span<od_tensor* const> inputs);
  void insert(std::shared_ptr<Entry> entry);

  const Stage& stage_;
  Shared& shared_;
  std::mutex mutex_;  // For the list and the frames. It is never held while planning or running.
  std::list<std::shared_ptr<Entry>> entries_;  // The most recently used first.
};

/// Runs `body`, and names the node in what it throws.
template <class Body>
decltype(auto) naming_node(const Node& node, const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    const std::string op = text(node.op->name, ": ");
    fail(error.code(), "node \"", node.origins.front(), "\": ", message.starts_with(op) ? "" : op,
         message);
  }
}

}  // namespace opdock::core
