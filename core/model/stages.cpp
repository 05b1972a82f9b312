#include "core/model/stages.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace opdock::core {
namespace {

template <class Visit>
void for_each_integer_operand(const Node& node, const Visit& visit) {
  for (size_t index = 0; index < node.args.size(); ++index) {
    if (node.op->args[index].takes_integers()) {
      for_each_tensor(node.args.subspan(index, 1), visit);
    }
  }
}

class Splitter {
 public:
  explicit Splitter(const Graph& graph) : graph_(graph) {}

  std::vector<Stage> split() && {
    start_stage(graph_.nodes.data());
    for (const Node& node : graph_.nodes) {
      add(node);
    }
    if (stages_.back().is_eager) {
      start_stage(graph_.nodes.data() + graph_.nodes.size());
    }
    for_each_tensor(graph_.results, [this](od_tensor* result) {
      use(result);
      stages_.back().outputs.push_back(result);
    });
    return std::move(stages_);
  }

 private:
  void start_stage(const Node* first) {
    if (stages_.empty() || !stages_.back().nodes.empty()) {
      stages_.push_back({{first, size_t{0}}});
      input_positions_.clear();
      foreseen_.clear();
    }
  }

  bool is_made_here(const od_tensor* value) const {
    const auto maker = makers_.find(value);
    return maker != makers_.end() && maker->second == stages_.size() - 1;
  }

  bool is_foreseen(const od_tensor* value) const {
    return !varies(value) || foreseen_.contains(value);
  }

  bool has_foreseen_operands(const Node& node) const {
    bool all = true;
    for_each_tensor(node.args,
                    [&](const od_tensor* operand) { all = all && is_foreseen(operand); });
    return all;
  }

  void add(const Node& node) {
    const Schema& op = *node.op->meaning;
    const bool is_eager =
        node.stores || op.is_ordered() || (op.data_dependent && !has_foreseen_operands(node));
    bool needs_data = false;
    for_each_integer_operand(node, [&](const od_tensor* value) {
      needs_data = needs_data || (is_made_here(value) && !is_foreseen(value));
    });
    if (is_eager || needs_data || stages_.back().is_eager) {
      start_stage(&node);
    }
    Stage& stage = stages_.back();
    stage.nodes = {stage.nodes.data(), &node + 1};
    stage.is_eager = is_eager || (op.data_dependent && !has_foreseen_operands(node));
    for_each_tensor(node.args, [this](od_tensor* operand) { use(operand); });
    for_each_integer_operand(node, [&](const od_tensor* value) {
      if (!is_foreseen(value)) {
        stage.inputs[input_positions_.at(value)].is_keyed = true;
        foreseen_.insert(value);
      }
    });
    const bool is_known_ahead = op.kind == OD_KIND_HOST || has_foreseen_operands(node);
    for_each_tensor(node.results, [&](const od_tensor* result) {
      makers_[result] = stages_.size() - 1;
      if (is_known_ahead) {
        foreseen_.insert(result);
      }
    });
  }

  void use(od_tensor* value) {
    Stage& stage = stages_.back();
    if (!varies(value) || is_made_here(value) ||
        !input_positions_.emplace(value, stage.inputs.size()).second) {
      return;
    }
    stage.inputs.push_back({value});
    if (const auto maker = makers_.find(value);
        maker != makers_.end() && exported_.insert(value).second) {
      stages_[maker->second].outputs.push_back(value);
    }
  }

  const Graph& graph_;
  std::vector<Stage> stages_;
  std::unordered_map<const od_tensor*, size_t> makers_;  // The stage that makes each value.
  std::unordered_set<const od_tensor*> exported_;
  // Of the last stage:
  std::unordered_map<const od_tensor*, size_t> input_positions_;
  std::unordered_set<const od_tensor*>
      foreseen_;  // Planning works these out, from shapes and keys.
};

}  // namespace

std::vector<Stage> split_into_stages(const Graph& graph) { return Splitter(graph).split(); }

}  // namespace opdock::core
