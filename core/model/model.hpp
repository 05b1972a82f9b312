#pragma once

#include <deque>
#include <unordered_map>

#include "core/graph/recording.hpp"
#include "core/model/stage_plans.hpp"

struct od_model {};

namespace opdock::core {

/// A graph with its constants folded, ready to run on one device from any number of threads.
class Model : public od_model {
 public:
  Model(const Device& device, const Recording& recording);

  static const Model& of(const od_model& model) { return static_cast<const Model&>(model); }

  std::span<const od_port> inputs() const { return inputs_; }
  std::span<const od_port> outputs() const { return outputs_; }

  /// Gives one reference to each output.
  void run(const od_context& context, std::span<od_tensor* const> inputs, od_tensor** outputs,
           const od_profiler* profiler) const;

 private:
  using Tensors =
      std::vector<Tensor>;  // What each value that passes between stages is, in one run.

  void copy_needed_nodes(const Recording& recording);
  void fold_constants();
  void plan_ahead();
  void number(const od_tensor* value) { numbers_.emplace(value, numbers_.size()); }
  od_tensor* look_up(od_tensor* operand, const Tensors& tensors) const;
  void run_eager(const od_context& context, const Node& node, Tensors& tensors,
                 const od_profiler* profiler) const;
  Tensors run_planned(const od_context& context, size_t index, const Tensors& tensors,
                      const od_profiler* profiler) const;

  Graph graph_;
  std::vector<od_port> inputs_;
  std::vector<od_port> outputs_;
  std::vector<Stage> stages_;
  std::unordered_map<const od_tensor*, size_t> numbers_;
  mutable StagePlans::Shared shared_;
  mutable std::deque<StagePlans> plans_;
};

}  // namespace opdock::core
