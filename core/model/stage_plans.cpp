#include "core/model/stage_plans.hpp"

#include "core/dispatch/call.hpp"
#include "core/dispatch/dispatcher.hpp"
#include "core/dispatch/signature.hpp"
#include "core/graph/lowering.hpp"
#include "core/graph/rewrites.hpp"

namespace opdock::core {

void StagePlans::run(const od_context& context, std::span<od_tensor* const> inputs,
                     std::span<od_value> outputs, const od_profiler* profiler) {
  const std::shared_ptr<Entry> entry = find_or_plan(inputs);
  std::unique_ptr<Frame> frame;
  {
    const std::scoped_lock lock(mutex_);
    if (!entry->idle_frames.empty()) {
      frame = std::move(entry->idle_frames.back());
      entry->idle_frames.pop_back();
    }
  }
  frame = frame ? std::move(frame) : std::make_unique<Frame>(*entry->plan);
  frame->run(context, inputs.data(), nullptr, outputs.data(), profiler);
  const std::scoped_lock lock(mutex_);
  entry->idle_frames.push_back(std::move(frame));
}

std::shared_ptr<StagePlans::Entry> StagePlans::find_or_plan(std::span<od_tensor* const> inputs) {
  Runtime& runtime = shared_.device.runtime();
  const auto keyed_bytes = [&](size_t index) {
    return stage_.inputs[index].is_keyed ? byte_count(inputs[index]->dtype, inputs[index]->count)
                                         : 0;
  };
  size_t room = 1;
  for (size_t index = 0; index < inputs.size(); ++index) {
    room += Signature::kWordsForLayout + Signature::words_for_bytes(keyed_bytes(index));
  }
  std::vector<uint64_t> words(room);
  Signature signature(words.data());
  signature.add(static_cast<uint64_t>(runtime.thread_count()));
  for (size_t index = 0; index < inputs.size(); ++index) {
    signature.add_layout(*inputs[index]);
    signature.add_bytes(inputs[index]->data, keyed_bytes(index));
  }
  std::shared_ptr<Entry> entry = find(signature.words());
  if (entry) {
    return entry;
  }
  {
    const std::scoped_lock lock(shared_.planning);
    entry = find(signature.words());
    if (!entry) {
      entry = std::make_shared<Entry>(
          Entry{{signature.words().begin(), signature.words().end()}, plan(inputs)});
      ++runtime.plans_made;
      insert(entry);
    }
  }
  for (const Warning& warning : entry->plan->warnings) {
    runtime.log().warn_once(warning);
  }
  return entry;
}

std::shared_ptr<StagePlans::Entry> StagePlans::find(std::span<const uint64_t> key) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(
      entries_, [&](const auto& entry) { return std::ranges::equal(entry->key, key); });
  if (found == entries_.end()) {
    return nullptr;
  }
  entries_.splice(entries_.begin(), entries_, found);
  return entries_.front();
}

void StagePlans::insert(std::shared_ptr<Entry> entry) {
  const std::scoped_lock lock(mutex_);
  size_t kept = 1;
  size_t bytes = 0;
  std::erase_if(entries_, [&](const auto& older) {
    return ++kept > kMaxPlans || (bytes += older->plan->own_bytes) > kMaxOwnBytes;
  });
  entries_.push_front(std::move(entry));
}

std::unique_ptr<Plan> StagePlans::plan(std::span<od_tensor* const> inputs) {
  const Device& device = shared_.device;
  const Target target = Target::of(device);
  Graph graph;
  PlanBuilder builder(device, shared_.constants);
  std::vector<od_tensor*> slots;
  std::unordered_map<const od_tensor*, od_tensor*> values;
  for (size_t index = 0; index < inputs.size(); ++index) {
    slots.push_back(&builder.add_input(*inputs[index]));
    graph.inputs.push_back(graph.keep(new_placeholder(device, type_of(inputs[index]))));
    // A copy, since the caller may change a keyed input while the plan still holds its value.
    values[stage_.inputs[index].value] =
        stage_.inputs[index].is_keyed
            ? fold(device.runtime(), builtin("copy"), std::array{to_value(inputs[index])}, graph)[0]
                  .as.tensor
            : graph.inputs.back();
  }
  const auto lowered = [&](od_tensor* value) { return varies(value) ? values.at(value) : value; };

  Lowering lowering(target, graph, {.fold = true});
  for (const Node& node : stage_.nodes) {
    lowering.origins = node.origins;
    const Values results = naming_node(node, [&] {
      return lowering.lower(*node.op, graph.arena.replace_tensors(node.args, lowered));
    });
    bind_results(node, results, graph.arena,
                 [&](od_tensor* value, od_tensor* made) { values[value] = made; });
  }
  const std::span<od_value> outputs = graph.arena.make(stage_.outputs.size());
  std::ranges::transform(stage_.outputs, outputs.begin(),
                         [&](od_tensor* value) { return to_value(lowered(value)); });
  graph.results = outputs;

  remove_unused(graph);
  grant_claims(device, graph);
  recognize_patterns(target, graph);
  Dispatcher dispatcher(builder, true, nullptr);
  const Values results = graph.arena.replace_tensors(
      dispatcher.schedule(graph, slots, device),
      [&](od_tensor* slot) { return &dispatcher.deliver(Slot::of(slot), true); });
  return std::move(builder).finish(results);
}

}  // namespace opdock::core
