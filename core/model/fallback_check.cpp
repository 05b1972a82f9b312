#include "core/model/fallback_check.hpp"

#include "core/dispatch/placement.hpp"
#include "core/graph/lowering.hpp"
#include "core/graph/rewrites.hpp"
#include "core/model/stage_plans.hpp"

namespace opdock::core {
namespace {

/// Lowers a model with `size` for each size that is not known, to learn which ops it is made of.
class Trial {
 public:
  Trial(const Target& target, int64_t size)
      : target_(target), size_(size), lowering_(target, graph_, {.fold = true}) {}

  void stand_in_for(const od_tensor* value) {
    TensorType type = type_of(value);
    if (type.dtype != OD_NO_DTYPE && type.sizes) {
      std::ranges::replace(*type.sizes, kUnknown, size_);
      values_[value] = graph_.keep(new_placeholder(target_.runtime.cpu(), type));
    }
  }

  void check(const Node& node) {
    graph_.nodes.clear();
    try {
      const Values results = lowering_.lower(
          *node.op, graph_.arena.replace_tensors(node.args, [&](auto* it) { return lowered(it); }));
      bind_results(node, results, graph_.arena,
                   [&](od_tensor* value, od_tensor* made) { values_[value] = made; });
    } catch (const Error&) {
      // The node needs data, or other sizes than these, so this trial says nothing of it.
      graph_.nodes.clear();
    }
    if (node.op->meaning->data_dependent) {
      for_each_tensor(node.results, [&](const od_tensor* value) { stand_in_for(value); });
    }
    naming_node(node, [&] { std::ranges::for_each(graph_.nodes, [&](auto& it) { judge(it); }); });
  }

 private:
  od_tensor* lowered(od_tensor* value) {
    if (varies(value) && !TensorView(value).is_symbolic()) {
      stand_in_for(value);
    }
    require(!varies(value) || values_.contains(value), "an operand is not known");
    return varies(value) ? values_[value] : value;
  }

  void judge(const Node& piece) const {
    Refusals refusals;
    const bool stays = stays_on_platform(target_, piece, [&](const Facts& facts) {
      return std::ranges::any_of(target_.select(facts), [&](const Verdict& verdict) {
        refusals.add(*verdict.candidate, verdict.refusal);
        return verdict.is_viable();
      });
    });
    if (!stays) {
      refusals.forbid_fallback(target_.platform, piece.op->name, dtype_of_call(piece));
    }
  }

  Target target_;
  int64_t size_;
  Graph graph_;
  Lowering lowering_;
  std::unordered_map<const od_tensor*, od_tensor*> values_;
};

}  // namespace

void refuse_certain_fallback(const Target& target, const Graph& model,
                             std::span<const od_port> inputs) {
  // The first suits whatever must broadcast, and the second an image that windows slide over.
  for (const int64_t size : {1, 32}) {
    Trial trial(target, size);
    std::ranges::for_each(inputs, [&](const od_port& port) { trial.stand_in_for(port.type); });
    std::ranges::for_each(model.nodes, [&](const Node& node) { trial.check(node); });
  }
}

}  // namespace opdock::core
