#include "core/plan/frame.hpp"

#include <algorithm>
#include <chrono>

#include "core/dispatch/results.hpp"
#include "core/tensor/exchange.hpp"
#include "registry/formula.hpp"

namespace opdock::core {

Frame::Frame(const Plan& plan)
    : plan_(plan),
      context_(plan.device->context()),
      host_context_(plan.device->runtime().cpu().context()),
      allocated_(plan.allocations.size()),
      is_simple_(plan.results.size() == 1 && is_tensor(plan.results[0]) &&
                 plan.allocations.size() == 1 &&
                 plan.allocations[0].like == plan.results[0].as.tensor),
      is_on_device_(!plan.device->is_host()) {
  size_t tensor_count = 0;
  for (const Step& step : plan.steps) {
    for_each_tensor(step.args(), [&](const od_tensor* /*operand*/) { ++tensor_count; });
    tensor_count += step.outputs().size() + 1;
  }
  // The calls point into these.
  given_bindings_.reserve(tensor_count);
  allocated_bindings_.reserve(tensor_count);

  for (const Step& step : plan.steps) {
    od_call& call = calls_.emplace_back(step.call);
    const Values args =
        arena_.replace_tensors(step.args(), [this](const od_tensor* slot) { return bind(slot); });
    const std::span<od_tensor*> outputs = arena_.make<od_tensor*>(call.output_count);
    std::ranges::transform(step.outputs(), outputs.begin(),
                           [this](const od_tensor* slot) { return bind(slot); });
    bind_scalars(args);
    call.args = args.data();
    call.outputs = outputs.data();
    call.scratch = bind(call.scratch);
    call.context = call.context->device == plan.device ? &context_ : &host_context_;
    call.host = static_cast<CallHost*>(this);
  }
}

od_tensor* Frame::bind(const od_tensor* slot) {
  if (slot == nullptr || is_dynamic(slot)) {
    return nullptr;
  }
  Slot& planned = Slot::of(slot);
  if (planned.buffer.kind == Buffer::Kind::constant) {
    return &planned;
  }
  auto& bindings =
      planned.buffer.kind == Buffer::Kind::given ? given_bindings_ : allocated_bindings_;
  return &bindings
              .emplace_back(
                  Binding{*slot, planned.buffer.source, planned.buffer.start + planned.shift})
              .tensor;
}

void Frame::bind_scalars(Values args) {
  for_each_leaf(args, [this](const od_value& leaf) {
    if (is_variable_scalar(leaf) && leaf.count <= plan_.scalar_count) {
      scalars_.push_back(const_cast<od_value*>(&leaf));
    }
  });
}

void Frame::take_results(od_tensor* const* given, od_value* results) {
  for (const od_value& planned : plan_.results) {
    take_result(planned, given, *results++);
  }
  release_allocations();
}

void Frame::run_with_care(od_tensor* const* given, const od_profiler* profiler) const {
  const Device& device = *plan_.device;
  std::set<void*> lenders;
  for (const od_tensor* tensor : std::span(given, is_on_device_ ? plan_.given_count : 0)) {
    void* const stream = Handle::of(tensor).stream();
    if (stream != context_.stream && lenders.insert(stream).second) {
      device.order_after(context_.stream, stream);
    }
  }
  // A stream reads its tensors, and reuses their memory, in its own order.
  const auto give_back = [&] {
    for (const auto* streams : {&std::as_const(lenders), &plan_.constant_streams}) {
      std::ranges::for_each(*streams, [&](void* it) { device.order_after(it, context_.stream); });
    }
  };
  try {
    profiler != nullptr ? run_profiled(*profiler) : run_steps();
  } catch (...) {
    give_back();
    throw;
  }
  give_back();
}

void Frame::run_profiled(const od_profiler& profiler) const {
  using Clock = std::chrono::steady_clock;
  // The report comes after the run, so that it does not disturb the caches or let the workers
  // sleep.
  std::vector<double> seconds(calls_.size());
  for (size_t index = 0; index < calls_.size(); ++index) {
    const Clock::time_point start = Clock::now();
    if (od_status status = plan_.steps[index].run(&calls_[index])) {
      fail_in(calls_[index], status);
    }
    plan_.device->synchronize(context_.stream);
    seconds[index] = std::chrono::duration<double>(Clock::now() - start).count();
  }
  for (size_t index = 0; index < calls_.size(); ++index) {
    const Step& step = plan_.steps[index];
    std::vector<const char*> nodes(step.origins.size());
    std::ranges::transform(step.origins, nodes.begin(), &std::string_view::data);
    const od_step_timing timing{sizeof(timing), step.label.c_str(), step.plugin.c_str(),
                                nodes.data(),   nodes.size(),       seconds[index]};
    profiler.step(profiler.user, &timing);
  }
}

void Frame::fail_in(const od_call& call, od_status status) const {
  const Step& step = plan_.steps[&call - calls_.data()];
  try {
    throw_status(status);
  } catch (const Error& error) {
    const bool is_plugins_fault = error.code() == OD_FAILED || error.code() == OD_DECLINED;
    fail(is_plugins_fault ? OD_FAILED : error.code(),
         step.origins.empty() ? "" : text("node \"", step.origins.back(), "\": ", step.label, ": "),
         is_plugins_fault ? text("plugin ", step.plugin, " failed: ") : "", error.what());
  }
}

void Frame::take_result(const od_value& planned, od_tensor* const* given, od_value& result) {
  if (is_tensor(planned)) {
    const Slot& slot = Slot::of(planned.as.tensor);
    const size_t source = slot.buffer.source;
    if (slot.buffer.kind == Buffer::Kind::result) {
      result = to_value(std::exchange(allocated_[source], nullptr));
    } else if (slot.buffer.kind == Buffer::Kind::given) {
      result = to_value(Handle::view(slot, given[source], slot.shift));
    } else if (allocated_[source] != nullptr) {
      result = to_value(to_device(context_, allocated_[source]).release());
    } else {
      fail(OD_FAILED, "the kernel did not allocate its output");
    }
  } else if (planned.tag == OD_TAG_LIST) {
    od_value* items = nullptr;
    result = new_list(planned.count, &items);
    for (const od_value& item : items_of(planned)) {
      take_result(item, given, *items++);
    }
  } else if (!is_none(planned)) {
    result = planned;
  }
}

void Frame::release_allocations() {
  for (od_tensor*& tensor : allocated_) {
    Handle::release(std::exchange(tensor, nullptr));
  }
}

od_tensor* Frame::allocate_output(const od_call& call, size_t index, const Dims& sizes) {
  const auto outputs = plan_.steps[&call - calls_.data()].outputs();
  require(index < outputs.size() && is_dynamic(outputs[index]), "the size of output ", index,
          " does not depend on data");
  const TensorView planned = outputs[index];
  require(std::ranges::equal(sizes, planned.sizes(), agree), "output ", index, " must have shape ",
          planned.sizes(), ", not ", sizes);
  od_tensor*& source = allocated_[Slot::of(planned.get()).buffer.source];
  Handle::release(std::exchange(source, nullptr));
  source = new_tensor(*call.context, planned.dtype(), sizes).release();
  return source;
}

}  // namespace opdock::core
