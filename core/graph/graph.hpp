// The form that graphs take inside the core, from recording to planning.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/runtime/runtime.hpp"
#include "core/tensor/handle.hpp"
#include "registry/selection.hpp"

struct od_scope {};

namespace opdock::core {

struct Claim;

struct Node {
  const Schema* op = nullptr;  // Null for a claim.
  Values args{};
  Values results{};  // One for each of the op's: a tensor, a list of them, or none.
  /// The names of the recorded nodes that it stands for.
  std::vector<std::string_view> origins{};
  /// For a fused node: the nodes that it replaced, which run if no kernel should take it whole.
  /// For a composite in a survey: its definition.
  std::vector<Node> parts{};
  std::shared_ptr<const Claim> claim{};
  /// The ops that a rewritten node computes, as in "matmul+add".
  std::string label{};
  /// For a recorded `assign`: its target is a parameter, outside the graph.
  bool stores = false;

  od_tensor* output() const { return results[0].as.tensor; }
  std::string_view shown_name() const { return label.empty() ? op->name : std::string_view(label); }
  bool is(std::string_view name) const { return op != nullptr && op->name == name; }
};

/// Nodes in an order that they can run in. A symbolic tensor is a value, known by its address, and
/// any other tensor is a constant or a parameter.
struct Graph {
  ValueArena arena;
  std::vector<Tensor> tensors;  // Keeps all that the values below point to.
  std::vector<od_tensor*> inputs;
  std::vector<Node> nodes;
  Values results;

  od_tensor* keep(Tensor tensor) { return tensors.emplace_back(std::move(tensor)).get(); }

  /// A copy that lives as long as the graph, with its tensors.
  std::span<od_value> keep(Values values) {
    return arena.replace_tensors(
        values, [this](od_tensor* tensor) { return keep(Tensor::retain(tensor)); });
  }
};

/// Results as a kernel gets them: each list spread out, and null for none.
std::span<od_tensor*> flatten_results(Values results, ValueArena& arena);

/// Calls `bind(value, made)` for each tensor among a node's results, and its counterpart in `made`.
template <class Bind>
void bind_results(const Node& node, Values made, ValueArena& arena, const Bind& bind) {
  const std::span<od_tensor*> values = flatten_results(node.results, arena);
  const std::span<od_tensor*> counterparts = flatten_results(made, arena);
  require(values.size() == counterparts.size(), "it gives ", counterparts.size(),
          " results, and was recorded with ", values.size());
  for (size_t index = 0; index < values.size(); ++index) {
    if (values[index] != nullptr) {
      bind(values[index], counterparts[index]);
    }
  }
}

/// Where calls go in place of running, when a context has one.
class Scope : public od_scope {
 public:
  static Scope* of(const od_context& context) { return static_cast<Scope*>(context.scope); }

  /// As `call` in the C interface.
  virtual void record(const Schema& op, Values args, od_value* results) = 0;

 protected:
  ~Scope() = default;
};

/// The platform that a graph is being fitted to. It need not be present.
struct Target {
  Runtime& runtime;
  std::string_view platform;
  std::optional<std::string_view> variant;

  static Target of(const Device& device) {
    return {device.runtime(), device.platform(), device.variant()};
  }

  std::vector<Verdict> select(const Facts& facts,
                              std::span<const Inference::Broadcast> broadcasts = {}) const;
  /// The same for a node, whose first result gives the dtype if no operand does.
  std::vector<Verdict> select(const Schema& op, Values args, Values results) const;
  /// The priority of the best kernel whose manifest takes the node, if any does.
  std::optional<int> best_priority(const Schema& op, Values args, Values results) const;
};

}  // namespace opdock::core
