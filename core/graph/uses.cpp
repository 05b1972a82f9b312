#include <algorithm>
#include <ranges>

#include "core/graph/rewrites.hpp"
#include "registry/formula.hpp"

namespace opdock::core {

Uses::Uses(Graph& graph) {
  for (Node& node : graph.nodes) {
    for_each_tensor(node.results,
                    [&](const od_tensor* value) { entries_[value].producer = &node; });
    add(node.args, 1);
  }
  add(graph.results, 1);
}

Node* Uses::producer(const od_tensor* value) const {
  const auto found = entries_.find(value);
  return found == entries_.end() ? nullptr : found->second.producer;
}

int Uses::count(const od_tensor* value) const {
  const auto found = entries_.find(value);
  return found == entries_.end() ? 0 : found->second.count;
}

void Uses::add(Values values, int change) {
  for_each_tensor(values, [&](const od_tensor* value) { entries_[value].count += change; });
}

void remove_unused(Graph& graph) {
  Uses uses(graph);
  for (Node& node : std::views::reverse(graph.nodes)) {
    bool is_needed = node.stores || (node.op != nullptr && node.op->meaning->is_ordered());
    for_each_tensor(node.results, [&](const od_tensor* value) {
      is_needed = is_needed || uses.count(value) > 0;
    });
    if (!is_needed) {
      uses.add(node.args, -1);
      node.results = {};
    }
  }
  std::erase_if(graph.nodes, [](const Node& node) { return node.results.empty(); });
}

std::optional<int> best_node_priority(const Target& target, const Node& node) {
  const std::optional<int> own = target.best_priority(*node.op, node.args, node.results);
  if (own || node.op->kind != OD_KIND_FORMULA) {
    return own;
  }
  ValueArena arena;
  return target.best_priority(builtin("map"), build_formula(*node.op, node.args).map_args(arena),
                              node.results);
}

std::optional<od_value> single_constant(const od_value& operand) {
  if (is_scalar(operand)) {
    return is_variable_scalar(operand) ? std::nullopt : std::optional(operand);
  }
  const TensorView tensor = tensor_of(operand);
  if (!tensor || tensor.is_symbolic() || !is_on_host(tensor) || tensor.count() != 1) {
    return std::nullopt;
  }
  switch (tensor.dtype()) {
    case OD_FLOAT32:
      return to_value(*tensor.data<float>());
    case OD_FLOAT64:
      return to_value(*tensor.data<double>());
    case OD_INT32:
      return to_value(*tensor.data<int32_t>());
    case OD_INT64:
      return to_value(*tensor.data<int64_t>());
    default:
      return std::nullopt;
  }
}

}  // namespace opdock::core
