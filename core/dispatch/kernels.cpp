// The first two steps of dispatch: a platform's kernels, as the call is and then adapted.
#include <algorithm>

#include "core/dispatch/dispatcher.hpp"
#include "registry/formula.hpp"

namespace opdock::core {
namespace {

std::string describe_choice(const Adaptation& adaptation) {
  std::string steps;
  for (const auto& [is_needed, step] : {std::pair(adaptation.widen, "widened to float32"),
                                        std::pair(adaptation.expand, "broadcast"),
                                        std::pair(adaptation.make_contiguous, "made contiguous")}) {
    steps += is_needed ? text(steps.empty() ? ", once the operands are " : " and ", step) : "";
  }
  return "it is the first that takes the call" + steps;
}

/// Whether an output may be the very elements of an operand, with no way to fail halfway through.
bool is_safe_in_place(const Schema& op, Values args) {
  const auto may_fail = [](const od_instruction& instruction) {
    return is_integer(instruction.dtype) && kBaseFunctions[instruction.function].divides;
  };
  if (op.kind == OD_KIND_FORMULA) {
    return std::ranges::none_of(build_formula(op, args).code, may_fail);
  }
  return op.rule == "scatter_along" ||
         (op.rule == "map" && std::ranges::none_of(instructions_of(args[0]), may_fail));
}

}  // namespace

std::vector<Verdict> Dispatcher::select(const Request& request) const {
  std::vector<Verdict> verdicts =
      Target::of(*request.device)
          .select({request.op, request.args, request.dtype()}, request.inference.broadcasts);
  const bool into_strided =
      request.destination != nullptr && !TensorView(request.destination).is_contiguous();
  for (Verdict& verdict : verdicts) {
    if (into_strided && verdict.is_viable() && !verdict.candidate->entry->takes.strided) {
      verdict.refusal = "it does not take strided operands";
    }
  }
  return verdicts;
}

std::optional<Dispatcher::Slots> Dispatcher::try_kernels(const Request& request,
                                                         Refusals& refusals) {
  std::optional<Slots> outputs;
  for (const Verdict& verdict : select(request)) {
    std::string refusal = verdict.refusal;
    if (refusal.empty() && outputs) {
      refusal = verdict.adaptation.any()
                    ? "it needs the operands adapted, and an earlier kernel takes the call"
                    : "an earlier kernel takes the call";
    } else if (refusal.empty()) {
      outputs = launch(request, verdict, refusal);
    }
    if (!refusal.empty()) {
      refusals.add(*verdict.candidate, refusal);
      report(request, verdict.candidate, false, refusal);
    }
  }
  return outputs;
}

std::optional<Dispatcher::Slots> Dispatcher::launch(const Request& request, const Verdict& verdict,
                                                    std::string& refusal) {
  const Candidate& candidate = *verdict.candidate;
  const Device& device = *request.device;
  Plugin& plugin = device.runtime().plugin(candidate);
  const od_kernel* kernel =
      plugin.open() ? plugin.kernel(request.op.name, device.platform()) : nullptr;
  if (kernel == nullptr) {
    refusal = plugin.problem().empty() ? "its manifest declares a kernel that it did not register"
                                       : "the plugin is skipped: " + plugin.problem();
    return std::nullopt;
  }

  const Mark before_adapting = mark();
  const Request adapted = adapt(request, verdict.adaptation);
  Slots outputs = allocate_outputs(adapted, candidate.entry);
  Step step = builder_.start_step(device, adapted.args, outputs);
  step.call.op = &request.op;
  step.call.instance = plugin.instance();
  step.has_effect = request.op.is_ordered();
  step.works_in_place =
      candidate.entry->takes.overlapping && is_safe_in_place(request.op, adapted.args);
  step.label = request.label;
  step.plugin = candidate.manifest->name;
  step.origins = origins_;
  try {
    builder_.prepare_step(std::move(step), *kernel);
  } catch (const Error& error) {
    if (error.code() != OD_DECLINED) {
      fail(error.code(),
           error.code() == OD_FAILED ? text("plugin ", candidate.manifest->name, " failed: ") : "",
           error.what());
    }
    if (!candidate.entry->may_decline) {
      fail(OD_FAILED, "plugin ", candidate.manifest->name,
           " declined, and its manifest lacks may_decline: ", error.what());
    }
    take_back(before_adapting);
    refusal = text("it declined: ", error.what());
    return std::nullopt;
  }

  report(request, &candidate, true, describe_choice(verdict.adaptation));
  note_warnings(request, verdict);
  for (size_t index = 0; index < outputs.size(); ++index) {
    if (outputs[index] != nullptr) {
      outputs[index] =
          &cast(device, Slot::of(outputs[index]), request.inference.outputs[index]->dtype);
    }
  }
  return outputs;
}

Dispatcher::Request Dispatcher::adapt(const Request& request, const Adaptation& adaptation) {
  const Device& device = *request.device;
  const DType dtype = adaptation.widen ? float32 : request.dtype();
  Request adapted = request;
  const std::span<od_value> args = arena().copy(request.args, [&](const od_value& leaf) {
    if (adaptation.widen && leaf.tag == OD_TAG_DTYPE) {
      return to_value(widened(plain_of<DType>(leaf)));
    }
    return adaptation.widen && is_tensor(leaf)
               ? to_value(&cast(device, Slot::of(leaf.as.tensor), widened(leaf.as.tensor->dtype)))
               : leaf;
  });
  for (auto& type : adapted.inference.outputs) {
    if (type && adaptation.widen) {
      type->dtype = widened(type->dtype);
    }
  }
  for (const auto& [parameter, sizes] :
       adaptation.expand ? request.inference.broadcasts : std::vector<Inference::Broadcast>()) {
    od_value& arg = args[parameter];
    arg = to_value(is_tensor(arg) ? &expand(Slot::of(arg.as.tensor), sizes)
                                  : &fill(device, arg, {dtype, sizes}));
  }
  adapted.args = arena().replace_tensors(args, [&](od_tensor* operand) {
    const bool needs_copy = adaptation.make_contiguous && !TensorView(operand).is_contiguous();
    return &builder_.on_device(device,
                               needs_copy ? copy(device, Slot::of(operand)) : Slot::of(operand));
  });
  return adapted;
}

Dispatcher::Slots Dispatcher::allocate_outputs(const Request& request, const KernelEntry* entry) {
  if (request.destination != nullptr) {
    return {request.destination};
  }
  Slots outputs;
  for (const auto& type : request.inference.outputs) {
    Dims order;
    if (type && entry != nullptr && entry->takes.strided) {
      const bool chooses = in_model_ && entry->prefers_channels_last && type->sizes->size() > 2;
      order = chooses ? channels_last_order(type->sizes->size()) : request.inference.order;
    }
    outputs.push_back(type ? &builder_.add_temporary(*request.device, *type, order) : nullptr);
  }
  return outputs;
}

void Dispatcher::note_warnings(const Request& request, const Verdict& verdict) {
  const Facts facts{request.op, request.args, request.dtype(), request.device->variant(),
                    !in_model_};
  for (const Notice& warning : verdict.candidate->entry->warnings) {
    if (warning.when.holds(facts) == true) {
      const std::string message = text(request.op.name, " from plugin ",
                                       verdict.candidate->manifest->name, ": ", warning.text);
      builder_.plan().warnings.push_back({warning.kind, message, message});
    }
  }
}

void Dispatcher::report(const Request& request, const Candidate* candidate, bool chosen,
                        const std::string& reason) {
  if (reporter_) {
    const std::string op = request.label == request.op.name
                               ? request.op.name
                               : text(request.op.name, " (", request.label, ")");
    reports_.push_back({candidate, request.device, chosen, op, reason});
  }
}

// The steps need no taking back: nothing reads them, so the builder drops them.
void Dispatcher::take_back(Mark since) {
  reports_.resize(since.reports);
  builder_.plan().warnings.resize(since.warnings);
}

}  // namespace opdock::core
