#include "core/dispatch/dispatcher.hpp"

#include <algorithm>

#include "core/dispatch/arguments.hpp"
#include "core/graph/lowering.hpp"
#include "core/graph/rewrites.hpp"

namespace opdock::core {
namespace {

bool has_nothing_to_compute(const Schema& op, const Inference& inference) {
  return !op.effect && !op.data_dependent &&
         std::ranges::all_of(inference.outputs,
                             [](const auto& type) { return !type || product(*type->sizes) == 0; });
}

Reporter tracer(Log& log) {
  return [&log](const od_candidate& candidate) {
    log.write(OD_LOG_TRACE,
              text(candidate.op, " on ", candidate.platform, ": ",
                   *candidate.plugin == '\0' ? "core" : candidate.plugin,
                   candidate.chosen != 0 ? " runs it: " : " does not: ", candidate.reason));
  };
}

}  // namespace

Dispatcher::Dispatcher(PlanBuilder& builder, bool in_model, Reporter reporter)
    : builder_(builder), in_model_(in_model), reporter_(std::move(reporter)) {
  Log& log = builder.plan().device->runtime().log();
  if (!reporter_ && log.is_tracing()) {
    reporter_ = tracer(log);
  }
}

Dispatcher::~Dispatcher() {
  for (const auto& [candidate, device, chosen, op, reason] : reports_) {
    const od_candidate told{.struct_size = sizeof(od_candidate),
                            .chosen = chosen ? 1 : 0,
                            .priority = candidate != nullptr ? candidate->priority : 0,
                            .op = op.c_str(),
                            .plugin = candidate != nullptr ? candidate->manifest->name.c_str() : "",
                            .platform = device->platform().c_str(),
                            .reason = reason.c_str()};
    api().error_release(guarded([&] { reporter_(told); }));
  }
}

Values Dispatcher::schedule(Graph& graph, std::span<od_tensor* const> inputs,
                            const Device& device) {
  fuse(Target::of(device), graph);
  Bindings bindings;
  for (size_t index = 0; index < inputs.size(); ++index) {
    bindings[graph.inputs[index]] = inputs[index];
  }
  for (const Node& node : graph.nodes) {
    emit(node, bindings, device);
  }
  return bound(graph.results, bindings);
}

Values Dispatcher::bound(Values values, Bindings& bindings) {
  return arena().replace_tensors(values, [&](od_tensor* value) {
    od_tensor*& slot = bindings[value];
    return slot = slot != nullptr ? slot : &builder_.add_constant(value);
  });
}

Slot& Dispatcher::deliver(Slot& value, bool contiguous) {
  const Device& device = *builder_.plan().device;
  origins_.clear();
  if ((!contiguous || TensorView(&value).is_contiguous()) && builder_.hand_over(value)) {
    return value;
  }
  // A value that a fallback left on the CPU is copied by its transfer.
  const bool needs_copy = value.buffer.device == &device ||
                          value.buffer.kind == Buffer::Kind::constant ||
                          (contiguous && !TensorView(&value).is_contiguous());
  Slot& source = needs_copy ? copy(*value.buffer.device, value) : value;
  Slot& fresh = source.buffer.device == &device ? source : builder_.add_copy_on(device, source);
  builder_.hand_over(fresh);
  return fresh;
}

void Dispatcher::deliver_into(Slot& value, Slot& target, bool staged) {
  require(!is_dynamic(&value),
          "the result's size depends on data, so it cannot be written into a given tensor");
  const Device& device = *target.buffer.device;
  if (staged || !PlanBuilder::redirect(value, target)) {
    copy(device, staged && value.buffer.kind == Buffer::Kind::given ? copy(device, value) : value,
         &target);
  }
}

void Dispatcher::emit(const Node& node, Bindings& bindings, const Device& device) {
  origins_ = node.origins;
  std::optional<Slots> outputs;
  const auto choose = [&] {
    if (node.claim) {
      outputs = run_claim(node, bindings, device);
    } else {
      outputs = node.parts.empty() ? dispatch(request_for(node, bindings, device))
                                   : try_fused(node, bindings, device);
    }
  };
  if (node.origins.empty()) {
    choose();
  } else {
    naming_errors(text("node \"", node.origins.front(), "\": ", node.shown_name()), choose);
  }
  if (!outputs) {
    std::ranges::for_each(node.parts, [&](const Node& part) { emit(part, bindings, device); });
    return;
  }
  const std::span<od_tensor*> values = flatten_results(node.results, arena());
  for (size_t index = 0; index < values.size(); ++index) {
    bindings[values[index]] = outputs->at(index);
  }
}

Dispatcher::Request Dispatcher::request_for(const Node& node, Bindings& bindings,
                                            const Device& device) {
  Request request{*node.op, bound(node.args, bindings), {}, &device, node.shown_name()};
  if (has_rule(*node.op)) {
    infer(*node.op, request.args, request.inference);
  } else {
    for (const od_tensor* value : flatten_results(node.results, arena())) {
      request.inference.outputs.push_back(value != nullptr ? std::optional(type_of(value))
                                                           : std::nullopt);
    }
  }
  return request;
}

Dispatcher::Slots Dispatcher::dispatch(const Request& request) {
  if (request.op.kind == OD_KIND_VIEW) {
    return {&view(request)};
  }
  if (has_nothing_to_compute(request.op, request.inference)) {
    report(request, nullptr, true, "the result is empty");
    return allocate_outputs(request, nullptr);
  }
  Refusals refusals;
  if (std::optional<Slots> outputs = try_kernels(request, refusals)) {
    return *outputs;
  }
  if (request.op.kind == OD_KIND_COMPOSITE) {
    return run_composite(request);
  }
  if (std::optional<Slots> outputs = try_formula(request, refusals)) {
    return *outputs;
  }
  return fall_back(request, refusals);
}

Dispatcher::Slots Dispatcher::run_composite(const Request& request) {
  report(request, nullptr, true, "its definition runs, piece by piece");
  Graph graph;
  Slots inputs;
  const Values args = graph.arena.replace_tensors(request.args, [&](od_tensor* slot) {
    inputs.push_back(slot);
    return graph.inputs.emplace_back(graph.keep(new_placeholder(*request.device, type_of(slot))));
  });
  Lowering lowering(Target::of(*request.device), graph, {});
  lowering.origins = origins_;
  graph.results = lowering.expand(request.op, args);
  remove_unused(graph);
  const std::span<od_tensor*> outputs =
      flatten_results(schedule(graph, inputs, *request.device), arena());
  return {outputs.begin(), outputs.end()};
}

Dispatcher::Slots Dispatcher::fall_back(const Request& request, const Refusals& refusals) {
  const Device& device = *request.device;
  Runtime& runtime = device.runtime();
  const std::string problem = refusals.describe(device.platform(), request.label, request.dtype());
  if (device.is_host()) {
    fail(OD_UNSUPPORTED, problem);
  }
  if (runtime.fallback() == OD_FALLBACK_ERROR) {
    refusals.forbid_fallback(device.platform(), request.label, request.dtype());
  }
  report(request, nullptr, true, "it falls back to the CPU, with copies both ways");
  if (runtime.fallback() == OD_FALLBACK_WARN) {
    builder_.plan().warnings.push_back({OD_WARN_FALLBACK,
                                        text(request.label, " falls back from ", device.platform()),
                                        text(problem, ", so it runs on the CPU")});
  }
  Request on_host = request;
  on_host.device = &runtime.cpu();
  if (request.destination == nullptr) {
    return dispatch(on_host);
  }
  // The destination's extent may have gaps, whose bytes must come back as they were.
  on_host.destination = &builder_.add_copy_on(runtime.cpu(), *request.destination);
  dispatch(on_host);
  builder_.add_transfer(*request.destination, *on_host.destination);
  return {request.destination};
}

std::optional<Dispatcher::Slots> Dispatcher::try_fused(const Node& node, Bindings& bindings,
                                                       const Device& device) {
  const Request request = request_for(node, bindings, device);
  if (has_nothing_to_compute(request.op, request.inference)) {
    return std::nullopt;
  }
  for (const Verdict& verdict : select(request)) {
    const int priority = verdict.candidate->priority;
    std::string refusal = verdict.refusal;
    if (verdict.is_viable() && std::ranges::any_of(node.parts, [&](const Node& part) {
          return is_outranked(part, priority, bindings, device);
        })) {
      refusal = "a kernel of higher priority takes one of the fused nodes";
    }
    if (std::optional<Slots> outputs =
            refusal.empty() ? launch(request, verdict, refusal) : std::nullopt) {
      return outputs;
    }
    report(request, verdict.candidate, false, refusal);
  }
  return std::nullopt;
}

bool Dispatcher::is_outranked(const Node& part, int priority, Bindings& bindings,
                              const Device& device) {
  if (Target::of(device).best_priority(*part.op, part.args, part.results) <= priority) {
    return false;
  }
  // Only a kernel can say whether it declines, so it is prepared on trial.
  Bindings trial;
  for_each_tensor(part.args, [&](od_tensor* value) {
    if (bindings.contains(value)) {
      trial[value] = bindings[value];
    } else if (TensorView(value).is_symbolic()) {
      trial[value] = &builder_.add_temporary(device, type_of(value));
    }
  });
  const Request request = request_for(part, trial, device);
  const Mark before_trial = mark();
  const bool is_taken = std::ranges::any_of(select(request), [&](const Verdict& verdict) {
    std::string refusal;
    return verdict.is_viable() && verdict.candidate->priority > priority &&
           launch(request, verdict, refusal);
  });
  take_back(before_trial);
  return is_taken;
}

Dispatcher::Slots Dispatcher::run_claim(const Node& node, Bindings& bindings,
                                        const Device& device) {
  const Values args = arena().replace_tensors(bound(node.args, bindings), [&](od_tensor* slot) {
    return &builder_.on_device(
        device, TensorView(slot).is_contiguous() ? Slot::of(slot) : copy(device, Slot::of(slot)));
  });
  Slots outputs;
  for_each_tensor(node.results, [&](const od_tensor* value) {
    outputs.push_back(&builder_.add_temporary(device, type_of(value)));
  });
  const Plugin& plugin = device.runtime().plugin(node.claim->compiler);
  Step step = builder_.start_step(device, args, outputs);
  step.run = plugin.compiler()->run;
  step.call.instance = plugin.instance();
  step.state = node.claim->state;
  step.label = node.label;
  step.plugin = node.claim->compiler.manifest->name;
  step.origins = node.origins;
  builder_.add_step(std::move(step), node.claim->scratch_bytes);
  return outputs;
}

}  // namespace opdock::core
