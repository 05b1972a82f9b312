// Splitting a graph where a plan would need to know data.
#pragma once

#include "core/graph/graph.hpp"

namespace opdock::core {

/// Consecutive nodes that are planned together, or one node that is run as an eager call: it has an
/// effect, stores to a parameter, or has a size that depends on data.
struct Stage {
  struct Input {
    od_tensor* value;  // Symbolic, or a parameter.
    /// Sizes or other integers are computed from it, so each of its values has a plan of its own.
    bool is_keyed = false;
  };

  std::span<const Node> nodes;
  bool is_eager = false;
  std::vector<Input> inputs{};
  std::vector<od_tensor*> outputs{};
};

/// The last stage is planned, and its outputs are the graph's results.
std::vector<Stage> split_into_stages(const Graph& graph);

/// Whether a graph's operand is something that each run supplies or computes.
inline bool varies(const od_tensor* operand) {
  return (operand->flags & (OD_TENSOR_SYMBOLIC | OD_TENSOR_PARAMETER)) != 0;
}

}  // namespace opdock::core
