// A kernel that is one graph: the choice of its engine, and its runs.
#pragma once

#include "plugins/cudnn/graph.hpp"

namespace opdock::cudnn {

/// Gives the operands of a call, always in the same positions.
using Gather = Operands (*)(const CallBase& call);
/// Adds a call's operations to the graph, or declines.
using Describe = void (*)(const Setup& setup, Graph& graph);

class Plan {
 public:
  /// Takes the first engine that cuDNN's heuristics offer and that keeps the rules for results.
  Plan(Setup& setup, Gather gather, Describe describe);

  void run(Call& call) const;

 private:
  void choose(const Setup& setup);
  bool try_engine(const Setup& setup, cudnnHandle_t handle, const Descriptor& configuration);
  bool passes_trials(const Setup& setup) const;
  void execute(const CallBase& call, const Addresses& addresses, void* workspace) const;

  Gather gather_;
  Graph graph_;
  int64_t largest_extent_ = 0;
  // The plan comes last: what it was made from must outlive it.
  std::vector<Descriptor> configurations_;
  std::optional<Descriptor> plan_;
  int64_t workspace_bytes_ = 0;
};

template <Gather kGather, Describe kDescribe>
struct GraphKernel : Plan {
  explicit GraphKernel(Setup& setup) : Plan(setup, kGather, kDescribe) {}
};

}  // namespace opdock::cudnn
