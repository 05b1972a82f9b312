#include <algorithm>
#include <numbers>
#include <ranges>

#include "core/graph/rewrites.hpp"
#include "opdock/args/math/arithmetic.hpp"
#include "opdock/args/nn/activation.hpp"
#include "opdock/args/primitives/reduction.hpp"
#include "registry/canonical.hpp"

namespace opdock::core {
namespace {

/// Walks from a node back through its producers. A step that fails gives null, and so does every
/// step from null, so a pattern reads as one chain.
class Matcher {
 public:
  explicit Matcher(const Uses& uses) : uses_(uses) {}

  /// The node that makes `operand`, if it is `op` and its result is used exactly `use_count` times.
  const Node* producer(const od_value& operand, std::string_view op, int use_count = 1) {
    const od_tensor* value = tensor_of(operand).get();
    const Node* node = uses_.producer(value);
    if (node == nullptr || !node->is(op) || uses_.count(value) != use_count) {
      return nullptr;
    }
    return nodes.emplace_back(node);
  }

  /// The same for an argument of a node.
  const Node* from(const Node* node, size_t argument, std::string_view op, int use_count = 1) {
    return node == nullptr ? nullptr : producer(node->args[argument], op, use_count);
  }

  /// The same for either operand of a commutative op. `other` is set to the one that is left.
  const Node* from_either(const Node* node, std::string_view op, od_value& other) {
    for (const size_t argument : {0, 1}) {
      if (const Node* found = from(node, argument, op)) {
        other = node->args[1 - argument];
        return found;
      }
    }
    return nullptr;
  }

  std::vector<const Node*> nodes;

 private:
  const Uses& uses_;
};

/// Whether an operand is `value`, once both are rounded to `dtype`.
bool is_constant(const od_value& operand, double value, DType dtype = float64) {
  const auto rounded = [&](double number) {
    return dtype == float32 ? static_cast<float>(number) : number;
  };
  const auto constant = single_constant(operand);
  return constant && rounded(real_of(*constant)) == rounded(value);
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

/// `layer_norm`, if `last` ends (x - mean) / sqrt(mean((x - mean)^2) + eps), or
/// that times a weight, or that plus a bias.
std::optional<Node> match_layer_norm(const Node& last, Matcher& match, ValueArena& arena) {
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
  const od_value eps = to_value(real_of(*single_constant(epsilon)));
  return Node{&builtin("layer_norm"),
              arena.copy(std::array{mean->args[0], arena.integers(*sizes), weight, bias, eps})};
}

/// The operands of a product, through those that are products too and have no other use.
void collect_factors(const Node& product, Matcher& match, std::vector<od_value>& factors) {
  for (const size_t argument : {0, 1}) {
    // A product of three factors is two nodes.
    if (const Node* inner =
            match.nodes.size() == 1 ? match.from(&product, argument, "mul") : nullptr) {
      collect_factors(*inner, match, factors);
    } else {
      factors.push_back(product.args[argument]);
    }
  }
}

/// The x of a value that is 1 + erf(x / sqrt(2)), and has no other use.
TensorView match_twice_normal_distribution(const od_value& value, DType dtype, Matcher& match) {
  od_value one = kNone;
  const Node* error_function = match.from_either(match.producer(value, "add"), "erf", one);
  const Node* quotient = match.from(error_function, 0, "div");
  const bool matches = quotient != nullptr && !args::Div(quotient->args).rounding_mode() &&
                       is_constant(one, 1) &&
                       is_constant(quotient->args[1], std::numbers::sqrt2, dtype);
  return matches ? tensor_of(quotient->args[0]) : TensorView();
}

/// `gelu`, if `last` ends the product of 0.5, x and 1 + erf(x / sqrt(2)), in any order.
std::optional<Node> match_gelu(const Node& last, Matcher& match, ValueArena& arena) {
  if (!last.is("mul") || (last.output()->dtype != float32 && last.output()->dtype != float64)) {
    return std::nullopt;
  }
  std::vector<od_value> factors;
  collect_factors(last, match, factors);
  if (factors.size() != 3 || std::erase_if(factors, [](const od_value& factor) {
                               return is_constant(factor, 0.5);
                             }) != 1) {
    return std::nullopt;
  }
  for (const size_t position : {0, 1}) {
    Matcher attempt = match;
    const TensorView input =
        match_twice_normal_distribution(factors[position], last.output()->dtype, attempt);
    if (input && input.get() == tensor_of(factors[1 - position]).get() &&
        input.sizes() == TensorView(last.output()).sizes()) {
      match.nodes = attempt.nodes;
      return Node{&builtin("gelu"),
                  arena.copy(std::array{factors[1 - position], to_value(GeluApproximation::none)})};
    }
  }
  return std::nullopt;
}

/// Whether the kernel that would run `op` outranks every kernel for the nodes that it replaces.
bool may_replace(const Target& target, const Node& replacement,
                 std::span<const Node* const> nodes) {
  const std::optional<int> priority = best_node_priority(target, replacement);
  return priority && std::ranges::all_of(nodes, [&](const Node* node) {
           return best_node_priority(target, *node) <= priority;
         });
}

/// Puts `replacement` in the place of the last of `matched`, and empties the others.
void replace_nodes(std::vector<const Node*> matched, Node replacement, Graph& graph, Uses& uses) {
  std::ranges::sort(matched);
  uses.add(replacement.args, 1);
  for (const Node* node : matched) {
    std::ranges::copy(node->origins, std::back_inserter(replacement.origins));
    uses.add(node->args, -1);
    graph.nodes[node - graph.nodes.data()] = {};
  }
  graph.nodes[matched.back() - graph.nodes.data()] = std::move(replacement);
}

}  // namespace

void recognize_patterns(const Target& target, Graph& graph) {
  Uses uses(graph);
  // From the end, so that the longest form of a pattern is met first.
  for (const Node& node : std::views::reverse(graph.nodes)) {
    for (const auto pattern : {match_layer_norm, match_gelu}) {
      Matcher match(uses);
      match.nodes.push_back(&node);
      std::optional<Node> replacement = pattern(node, match, graph.arena);
      if (!replacement) {
        continue;
      }
      replacement->results = node.results;
      if (may_replace(target, *replacement, match.nodes)) {
        replace_nodes(match.nodes, std::move(*replacement), graph, uses);
      }
    }
  }
  std::erase_if(graph.nodes, [](const Node& node) { return node.results.empty(); });
}

}  // namespace opdock::core
