#include "core/graph/graph.hpp"

namespace opdock::core {

std::span<od_tensor*> flatten_results(Values results, ValueArena& arena) {
  size_t count = 0;
  for_each_leaf(results, [&](const od_value& /*leaf*/) { ++count; });
  const std::span<od_tensor*> tensors = arena.make<od_tensor*>(count);
  auto next = tensors.begin();
  for_each_leaf(
      results, [&](const od_value& leaf) { *next++ = is_tensor(leaf) ? leaf.as.tensor : nullptr; });
  return tensors;
}

std::vector<Verdict> Target::select(const Facts& facts,
                                    std::span<const Inference::Broadcast> broadcasts) const {
  Query query{facts, platform, broadcasts};
  query.facts.variant = variant;
  return select_kernels(runtime.table(), query);
}

std::vector<Verdict> Target::select(const Schema& op, Values args, Values results) const {
  if (runtime.table().kernels(op).empty()) {
    return {};
  }
  const TensorView first = tensor_of(results[0]);
  return select({op, args, dispatch_dtype(op, args, first ? first.dtype() : OD_NO_DTYPE)});
}

std::optional<int> Target::best_priority(const Schema& op, Values args, Values results) const {
  std::optional<int> best;
  for (const Verdict& verdict : select(op, args, results)) {
    if (verdict.is_viable() && runtime.plugin(*verdict.candidate).state() != OD_PLUGIN_SKIPPED) {
      best = std::max(best.value_or(0), verdict.candidate->priority);
    }
  }
  return best;
}

}  // namespace opdock::core
