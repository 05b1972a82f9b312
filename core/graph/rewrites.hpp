// The rewrites of a lowered graph, in the order that they run. Each yields registry ops, so every
// plugin's kernels gain from them.
#pragma once

#include <unordered_map>

#include "core/graph/graph.hpp"

namespace opdock::core {

/// Drops the nodes that no result and no effect needs.
void remove_unused(Graph& graph);

/// Replaces the decomposed forms that exporters write by the op that they compute.
void recognize_patterns(const Target& target, Graph& graph);

/// Lets the target's graph compilers take runs of nodes.
void grant_claims(const Device& device, Graph& graph);

/// Joins chains of formula ops into single `map` nodes, and those into the epilogues and prologues
/// of their neighbours.
void fuse(const Target& target, Graph& graph);

/// Which node makes each value, and how often each is used.
class Uses {
 public:
  explicit Uses(Graph& graph);

  /// Null for an input or a constant.
  Node* producer(const od_tensor* value) const;
  /// Each place in a node's arguments counts, and so does being a result of the graph.
  int count(const od_tensor* value) const;
  void add(Values values, int change);

 private:
  struct Entry {
    Node* producer = nullptr;
    int count = 0;
  };

  std::unordered_map<const od_tensor*, Entry> entries_;
};

/// The priority of the best kernel for a node: one for its op, or else one for its formula.
std::optional<int> best_node_priority(const Target& target, const Node& node);

/// The value of a constant that has one element, if its dtype is a common one.
std::optional<od_value> single_constant(const od_value& operand);

}  // namespace opdock::core
