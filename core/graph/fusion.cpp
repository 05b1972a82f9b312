#include <algorithm>
#include <ranges>

#include "core/graph/rewrites.hpp"
#include "opdock/args/primitives/elementwise.hpp"
#include "registry/formula.hpp"

namespace opdock::core {
namespace {

/// Gives the position that stands for one of a formula's inputs, or -1 to keep it as an input.
using Substitute = std::function<int(const od_value& input)>;

int append_map(FormulaWriter& writer, const Node& map, const Substitute& substitute) {
  const args::Map source(map.args);
  return writer.append(source.formula(), [&](int number, DType dtype) {
    const od_value& input = source.inputs()[number];
    const int position = substitute ? substitute(input) : -1;
    return position >= 0 ? position : writer.operand(input, dtype);
  });
}

Substitute substitute_for(const od_tensor* value, int position) {
  return [=](const od_value& input) { return tensor_of(input).get() == value ? position : -1; };
}

bool same_sizes(TensorView left, TensorView right) { return left.sizes() == right.sizes(); }

/// Fuses from the last node to the first, each taking in the producers that only it uses.
class Fusion {
 public:
  Fusion(const Target& target, Graph& graph)
      : target_(target), graph_(graph), map_(builtin("map")) {}

  void run() {
    std::ranges::for_each(graph_.nodes, [this](Node& node) { convert_to_map(node); });
    uses_.emplace(graph_);
    for (Node& node : std::views::reverse(graph_.nodes)) {
      while (node.op == &map_ && absorb_one(node, &Fusion::join_maps)) {
      }
    }
    for (Node& node : std::views::reverse(graph_.nodes)) {
      absorb_one(node, node.op == &map_ ? &Fusion::join_epilogue : &Fusion::join_prologue);
    }
    std::erase_if(graph_.nodes, [](const Node& node) { return node.results.empty(); });
  }

 private:
  /// The op and arguments that do the work of both nodes, if there are any.
  using Join = std::optional<Node> (Fusion::*)(const Node& producer, const Node& consumer);

  /// A formula op that has a kernel of its own is left to that kernel.
  void convert_to_map(Node& node) {
    if (node.op == nullptr || node.op->kind != OD_KIND_FORMULA ||
        target_.best_priority(*node.op, node.args, node.results)) {
      return;
    }
    const Node plain{&map_, build_formula(*node.op, node.args).map_args(graph_.arena)};
    // A constant of one element becomes part of the formula, unless the result's rank is its doing.
    bool rank_is_kept = TensorView(node.output()).rank() == 0;
    for_each_leaf(node.args, [&](const od_value& leaf) {
      rank_is_kept = rank_is_kept || (is_tensor(leaf) && !single_constant(leaf) &&
                                      leaf.as.tensor->rank == node.output()->rank);
    });
    FormulaWriter writer;
    const int result = append_map(writer, plain, [&](const od_value& input) {
      const auto constant =
          rank_is_kept && is_tensor(input) ? single_constant(input) : std::nullopt;
      return constant ? writer.operand(*constant, input.as.tensor->dtype) : -1;
    });
    const Values args = std::move(writer).finish(result).map_args(graph_.arena);
    if (target_.best_priority(map_, args, node.results)) {
      node.label = node.op->name;
      node.op = &map_;
      node.args = args;
    }
  }

  bool absorb_one(Node& consumer, Join join) {
    std::vector<const od_tensor*> operands;
    for_each_tensor(consumer.args, [&](const od_tensor* operand) { operands.push_back(operand); });
    for (const od_tensor* operand : operands) {
      Node* producer = uses_->producer(operand);
      if (producer == nullptr || producer->op == nullptr || consumer.op == nullptr ||
          uses_->count(operand) != std::ranges::count(operands, operand)) {
        continue;
      }
      if (std::optional<Node> fused = (this->*join)(*producer, consumer)) {
        replace(*producer, consumer, std::move(*fused));
        return true;
      }
    }
    return false;
  }

  void replace(Node& producer, Node& consumer, Node fused) {
    uses_->add(producer.args, -1);
    uses_->add(consumer.args, -1);
    uses_->add(fused.args, 1);
    fused.results = consumer.results;
    fused.origins = producer.origins;
    for (const std::string_view origin : consumer.origins) {
      if (std::ranges::count(fused.origins, origin) == 0) {
        fused.origins.push_back(origin);
      }
    }
    fused.label = text(producer.shown_name(), "+", consumer.shown_name());
    fused.parts.push_back(std::exchange(producer, {}));
    fused.parts.push_back(std::move(consumer));
    consumer = std::move(fused);
  }

  /// A producer that the consumer broadcasts stays apart, or it would be computed many times.
  std::optional<Node> join_maps(const Node& producer, const Node& consumer) {
    if (producer.op != &map_ || !same_sizes(producer.output(), consumer.output())) {
      return std::nullopt;
    }
    FormulaWriter writer;
    const int inner = append_map(writer, producer, nullptr);
    const int result = append_map(writer, consumer, substitute_for(producer.output(), inner));
    const Formula formula = std::move(writer).finish(result);
    return formula.is_within_limits() ? std::optional(Node{&map_, formula.map_args(graph_.arena)})
                                      : std::nullopt;
  }

  std::optional<Node> join_epilogue(const Node& producer, const Node& map) {
    const od_tensor* product = producer.output();
    if (!has_room(producer, "epilogue") || !same_sizes(product, map.output()) ||
        product->dtype != map.output()->dtype) {
      return std::nullopt;
    }
    return with_formula(producer, "epilogue", map, producer.output());
  }

  std::optional<Node> join_prologue(const Node& map, const Node& consumer) {
    if (map.op != &map_ || !has_room(consumer, "prologue") ||
        tensor_of(consumer.args[0]).get() != map.output()) {
      return std::nullopt;
    }
    const Values inputs = args::Map(map.args).inputs();
    const auto whole = std::ranges::find_if(inputs, [&](const od_value& input) {
      return is_tensor(input) && same_sizes(input.as.tensor, map.output());
    });
    if (whole == inputs.end()) {
      return std::nullopt;
    }
    Node moved{consumer.op};
    const std::span<od_value> args = graph_.arena.copy(consumer.args);
    args[0] = *whole;
    moved.args = args;
    return with_formula(moved, "prologue", map, whole->as.tensor);
  }

  static bool has_room(const Node& node, std::string_view parameter) {
    const auto position = node.op->find_parameter(parameter);
    return position && node.op->args[*position].internal && is_none(node.args[*position]);
  }

  /// `anchor` with the map as its formula `parameter`, in which `primary` is input 0.
  Node with_formula(const Node& anchor, std::string_view parameter, const Node& map,
                    od_tensor* primary) {
    FormulaWriter writer;
    writer.operand(to_value(primary), primary->dtype);
    const int result = append_map(writer, map, nullptr);
    const Formula formula = std::move(writer).finish(result);
    const std::span<od_value> args = graph_.arena.copy(anchor.args);
    const size_t position = *anchor.op->find_parameter(parameter);
    args[position] = graph_.arena.formula(formula.code);
    args[position + 1] = graph_.arena.list(Values(formula.inputs).subspan(1));
    return {anchor.op, args};
  }

  const Target& target_;
  Graph& graph_;
  const Schema& map_;
  std::optional<Uses> uses_;
};

}  // namespace

void fuse(const Target& target, Graph& graph) {
  if (graph.nodes.size() > 1) {
    Fusion(target, graph).run();
  }
}

}  // namespace opdock::core
