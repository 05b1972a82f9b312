#include <algorithm>
#include <ranges>

#include "core/graph/rewrites.hpp"
#include "opdock/args.hpp"
#include "registry/canonical.hpp"

namespace opdock::core {
namespace {

/// Walks from a node back through its producers. A step that fails gives null, and so does every
/// step from null, so a pattern reads as one chain.
class Matcher {
 public:
  explicit Matcher(const Uses& uses) : uses_(uses) {}

  /// The producer of an argument, if it is `op` and its result is used exactly `use_count` times.
  const Node* from(const Node* node, size_t argument, std::string_view op, int use_count = 1) {
    const TensorView value = node != nullptr ? tensor_of(node->args[argument]) : TensorView();
    const Node* producer = value ? uses_.producer(value.get()) : nullptr;
    if (producer == nullptr || !producer->is(op) || uses_.count(value.get()) != use_count) {
      return nullptr;
    }
    return nodes.emplace_back(producer);
  }

  /// The same for either operand of a commutative op. `other` is set to the one that is left.
  const Node* from_either(const Node* node, std::string_view op, od_value& other) {
    for (const size_t argument : {0, 1}) {
      if (const Node* producer = from(node, argument, op)) {
        other = node->args[1 - argument];
        return producer;
      }
    }
    return nullptr;
  }

  std::vector<const Node*> nodes;

 private:
  const Uses& uses_;
};

bool is_constant(const od_value& operand, double value) {
  const auto constant = single_constant(operand);
  return constant && real_of(*constant) == value;
}

/// The sizes of the last axes of its input, if a node is a mean over just those that keeps them.
std::optional<Dims> trailing_mean(const Node* node) {
  if (node == nullptr) {
    return std::nullopt;
  }
  const args::Reduce reduce(node->args);
  const Dims axes = reduce.axes();
  const int first = reduce.input().rank() - axes.size();
  const bool matches = reduce.operation() == ReduceOperation::mean && reduce.keep_dims() &&
                       reduce.prologue().empty() && !axes.empty() && axes[0] == first;
  return matches ? std::optional(reduce.input().sizes().from(first)) : std::nullopt;
}

/// The arguments of `layer_norm`, if `last` ends (x - mean) / sqrt(mean((x - mean)^2) + eps), or
/// that times a weight, or that plus a bias.
std::optional<std::array<od_value, 5>> match_layer_norm(const Node& last, Matcher& match,
                                                        ValueArena& arena) {
  od_value bias = kNone;
  od_value weight = kNone;
  od_value epsilon = kNone;
  const Node* scaled = last.is("add") ? match.from_either(&last, "mul", bias) : &last;
  const Node* quotient =
      scaled != nullptr && scaled->is("mul") ? match.from_either(scaled, "div", weight) : scaled;
  if (quotient == nullptr || !quotient->is("div") || args::Div(quotient->args).rounding_mode()) {
    return std::nullopt;
  }
  const Node* variance =
      match.from_either(match.from(match.from(quotient, 1, "sqrt"), 0, "add"), "reduce", epsilon);
  const Node* square = match.from(variance, 0, "pow");
  const Node* centred = match.from(quotient, 0, "sub", 2);
  const Node* mean = match.from(centred, 1, "reduce");
  const std::optional<Dims> sizes = trailing_mean(mean);
  if (square == nullptr || !sizes || trailing_mean(variance) != sizes ||
      !single_constant(epsilon)) {
    return std::nullopt;
  }
  const TensorView input = tensor_of(mean->args[0]);
  const auto fits = [&](const od_value& value) {
    return is_none(value) || (is_tensor(value) && tensor_of(value).sizes() == *sizes);
  };
  const bool is_whole = tensor_of(square->args[0]).get() == centred->output() &&
                        is_constant(square->args[1], 2) &&
                        tensor_of(centred->args[0]).get() == input.get() &&
                        TensorView(last.output()).sizes() == input.sizes() &&
                        is_floating(input.dtype()) && fits(weight) && fits(bias);
  if (!is_whole) {
    return std::nullopt;
  }
  return std::array{mean->args[0], arena.integers(*sizes), weight, bias,
                    to_value(real_of(*single_constant(epsilon)))};
}

/// Whether the kernel that would run `op` outranks every kernel for the nodes that it replaces.
bool may_replace(const Target& target, const Node& replacement,
                 std::span<const Node* const> nodes) {
  const std::optional<int> priority =
      target.best_priority(*replacement.op, replacement.args, replacement.results);
  return priority && std::ranges::all_of(nodes, [&](const Node* node) {
           return best_node_priority(target, *node) <= priority;
         });
}

}  // namespace

void recognize_patterns(const Target& target, Graph& graph) {
  Uses uses(graph);
  // From the end, so that the longest form of a pattern is met first.
  for (Node& node : std::views::reverse(graph.nodes)) {
    Matcher match(uses);
    match.nodes.push_back(&node);
    const auto args =
        node.op != nullptr ? match_layer_norm(node, match, graph.arena) : std::nullopt;
    if (!args) {
      continue;
    }
    Node replacement{&builtin("layer_norm"), graph.arena.copy(*args), node.results};
    if (!may_replace(target, replacement, match.nodes)) {
      continue;
    }
    std::ranges::sort(match.nodes);
    uses.add(replacement.args, 1);
    for (const Node* matched : match.nodes) {
      Node& replaced = graph.nodes[matched - graph.nodes.data()];
      std::ranges::copy(replaced.origins, std::back_inserter(replacement.origins));
      uses.add(replaced.args, -1);
      replaced = {};
    }
    node = std::move(replacement);
  }
  std::erase_if(graph.nodes, [](const Node& node) { return node.results.empty(); });
}

}  // namespace opdock::core
