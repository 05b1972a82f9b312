#include "core/model/model.hpp"

#include <chrono>

#include "core/dispatch/arguments.hpp"
#include "core/dispatch/call.hpp"
#include "core/dispatch/results.hpp"
#include "core/model/fallback_check.hpp"
#include "core/tensor/exchange.hpp"

namespace opdock::core {
namespace {

void check_input(const od_port& port, od_tensor* given) {
  require_handle(given);
  const TensorView declared = port.type;
  const TensorView input = given;
  require(!input.is_symbolic(), "it has no data");
  if (input.dtype() != declared.dtype()) {
    fail(OD_INVALID_TYPE, "it must be ", declared.dtype(), ", not ", input.dtype());
  }
  require(declared.rank() == OD_UNKNOWN_RANK ||
              std::ranges::equal(declared.sizes(), input.sizes(), agree),
          "its shape must be ", declared.sizes(), ", not ", input.sizes());
}

std::vector<od_port> copy_ports(std::span<const od_port> ports, Graph& graph) {
  std::vector<od_port> copies;
  for (const od_port& port : ports) {
    copies.push_back({graph.arena.string(port.name).as.string,
                      graph.keep(Tensor::retain(const_cast<od_tensor*>(port.type)))});
  }
  return copies;
}

}  // namespace

Model::Model(const Device& device, const Recording& recording)
    : inputs_(copy_ports(recording.inputs(), graph_)),
      outputs_(copy_ports(recording.outputs(), graph_)),
      shared_{device} {
  require(&Runtime::of(recording.root()) == &device.runtime(),
          "the graph was recorded in another runtime");
  copy_needed_nodes(recording);
  fold_constants();
  stages_ = split_into_stages(graph_);
  std::ranges::for_each(inputs_, [this](const od_port& port) { number(port.type); });
  for (const Stage& stage : stages_) {
    plans_.emplace_back(stage, shared_);
    std::ranges::for_each(stage.outputs, [this](const od_tensor* value) { number(value); });
  }
  plan_ahead();
  if (!device.is_host() && device.runtime().fallback() == OD_FALLBACK_ERROR) {
    refuse_certain_fallback(Target::of(device), graph_, inputs_);
  }
}

void Model::copy_needed_nodes(const Recording& recording) {
  recording.copy_needed_nodes(graph_);
  for (Node& node : graph_.nodes) {
    node.origins = {string_of(graph_.arena.string(node.origins.front()))};
  }
}

void Model::fold_constants() {
  // Only what is left after folding is kept, so that a weight and its folded form are not both
  // held.
  Graph folded;
  std::unordered_map<const od_tensor*, od_tensor*> constants;
  const auto known = [&](od_tensor* value) {
    const auto found = constants.find(value);
    return found == constants.end() ? value : found->second;
  };
  const auto keep = [&](Values values) {
    return graph_.arena.replace_tensors(values, [&](od_tensor* value) {
      od_tensor* kept = graph_.keep(Tensor::retain(known(value)));
      if (!varies(kept)) {
        shared_.constants.adopt(kept);
      }
      return kept;
    });
  };
  for (Node& node : graph_.nodes) {
    bool is_constant = !node.stores && !node.op->meaning->is_ordered();
    for_each_tensor(node.args, [&](od_tensor* operand) {
      is_constant = is_constant && !varies(known(operand));
    });
    if (is_constant) {
      const Values args = folded.arena.replace_tensors(node.args, known);
      const Values results =
          naming_node(node, [&] { return fold(shared_.device.runtime(), *node.op, args, folded); });
      bind_results(node, results, folded.arena,
                   [&](od_tensor* value, od_tensor* made) { constants[value] = made; });
    }
    node.args = is_constant ? Values() : keep(node.args);
    node.results = is_constant ? Values() : keep(node.results);
  }
  std::erase_if(graph_.nodes, [](const Node& node) { return node.results.empty(); });
  graph_.results = keep(graph_.results);
}

// With fixed shapes, a node that cannot run is reported now, and the first run is as quick as the
// rest.
void Model::plan_ahead() {
  const Stage& first = stages_.front();
  std::vector<Tensor> placeholders;
  std::vector<od_tensor*> inputs;
  for (const Stage::Input& input : first.inputs) {
    if (first.is_eager || input.is_keyed || input.value->rank == OD_UNKNOWN_RANK ||
        TensorView(input.value).sizes().contains(kUnknown)) {
      return;
    }
    inputs.push_back(
        placeholders.emplace_back(new_placeholder(shared_.device, type_of(input.value))).get());
  }
  if (!first.is_eager) {
    plans_.front().plan_ahead(inputs);
  }
}

od_tensor* Model::look_up(od_tensor* operand, const Tensors& tensors) const {
  return TensorView(operand).is_symbolic() ? tensors[numbers_.at(operand)].get() : operand;
}

void Model::run(const od_context& context, std::span<od_tensor* const> inputs, od_tensor** outputs,
                const od_profiler* profiler) const {
  require(inputs.size() == inputs_.size(), "the model takes ", inputs_.size(), " inputs, not ",
          inputs.size());
  od_context own = shared_.device.context();
  own.stream = context.device == own.device ? context.stream : nullptr;
  own.random = context.random;
  Tensors tensors(numbers_.size());
  for (size_t index = 0; index < inputs.size(); ++index) {
    try {
      check_input(inputs_[index], inputs[index]);
    } catch (const Error& error) {
      fail(error.code(), "input \"", inputs_[index].name, "\": ", error.what());
    }
    tensors[index] = Tensor::retain(inputs[index]);
  }
  for (size_t index = 0; index + 1 < stages_.size(); ++index) {
    const Stage& stage = stages_[index];
    if (stage.is_eager) {
      naming_node(stage.nodes.front(),
                  [&] { run_eager(own, stage.nodes.front(), tensors, profiler); });
      continue;
    }
    Tensors made = run_planned(own, index, tensors, profiler);
    for (size_t output = 0; output < made.size(); ++output) {
      tensors[numbers_.at(stage.outputs[output])] = std::move(made[output]);
    }
  }
  for (Tensor& output : run_planned(own, stages_.size() - 1, tensors, profiler)) {
    *outputs++ = output.release();
  }
}

void Model::run_eager(const od_context& context, const Node& node, Tensors& tensors,
                      const od_profiler* profiler) const {
  const auto start = std::chrono::steady_clock::now();
  Graph scratch;
  const std::span<od_value> args = scratch.arena.replace_tensors(
      node.args, [&](od_tensor* operand) { return look_up(operand, tensors); });
  // A store runs where its parameter is, and anything else on the model's device.
  const od_context& place = node.stores && !shared_.device.holds(*args[0].as.tensor)
                                ? *args[0].as.tensor->context
                                : context;
  const Values moved = scratch.arena.replace_tensors(
      args, [&](od_tensor* operand) { return scratch.keep(to_device(place, operand)); });
  Results results(*node.op);
  (node.stores ? call : call_without_writing)(place, *node.op, moved, results.data());
  bind_results(node, results.values(), scratch.arena, [&](const od_tensor* value, od_tensor* made) {
    if (const auto found = numbers_.find(value); found != numbers_.end()) {
      tensors[found->second] = Tensor::retain(made);
    }
  });
  if (profiler != nullptr) {
    shared_.device.synchronize(context.stream);
    const char* name = node.origins.front().data();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    const od_step_timing timing{sizeof(timing), node.op->name, "eager", &name, 1, elapsed.count()};
    profiler->step(profiler->user, &timing);
  }
}

Model::Tensors Model::run_planned(const od_context& context, size_t index, const Tensors& tensors,
                                  const od_profiler* profiler) const {
  const Stage& stage = stages_[index];
  const od_context& cpu = shared_.device.runtime().cpu().context();
  Tensors moved;
  std::vector<od_tensor*> inputs;
  for (const Stage::Input& input : stage.inputs) {
    Tensor& tensor = moved.emplace_back(
        to_device(input.is_keyed ? cpu : context, look_up(input.value, tensors)));
    if (input.is_keyed && !tensor.is_contiguous()) {
      tensor = call_for_tensor(cpu, builtin("copy"), std::array{to_value(tensor)});
    }
    inputs.push_back(tensor.get());
  }
  std::vector<od_value> results(stage.outputs.size());
  Tensors outputs(results.size());
  plans_[index].run(context, inputs, results, profiler);
  std::ranges::transform(results, outputs.begin(),
                         [](const od_value& result) { return Tensor::adopt(result.as.tensor); });
  return outputs;
}

}  // namespace opdock::core
