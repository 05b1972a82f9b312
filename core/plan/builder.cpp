#include "core/plan/builder.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "core/tensor/exchange.hpp"

namespace opdock::core {
namespace {

od_status run_transfer(const od_call* call) {
  return guarded(
      [&] { transfer(*call->outputs[0], *call->args[0].as.tensor, call->context->stream); });
}

bool is_target(const Plan& plan, const Buffer& buffer) {
  return buffer.kind == Buffer::Kind::given && buffer.source >= plan.input_count;
}

bool writes_target(const Plan& plan, const Step& step) {
  return std::ranges::any_of(step.outputs(), [&](const od_tensor* output) {
    return output != nullptr && is_target(plan, Slot::of(output).buffer);
  });
}

}  // namespace

PlanBuilder::PlanBuilder(const Device& device, ConstantStore& constants)
    : plan_(std::make_unique<Plan>()), constants_(constants) {
  plan_->device = &device;
  plan_->thread_count = device.runtime().thread_count();
}

Slot& PlanBuilder::add_input(const od_tensor& like) {
  ++plan_->input_count;
  return add_given(like);
}

Slot& PlanBuilder::add_target(const od_tensor& like) { return add_given(like); }

Slot& PlanBuilder::add_given(const od_tensor& like) {
  const TensorView given = &like;
  Buffer& buffer = add_buffer(Buffer::Kind::given, *plan_->device, 0);
  buffer.source = plan_->given_count++;
  // A signature leaves out the strides of a contiguous tensor, so the plan must not depend on them.
  return add_slot(buffer, given.dtype(), given.sizes(),
                  given.is_contiguous() ? contiguous_strides(given.sizes()) : given.strides(), 0);
}

Slot& PlanBuilder::add_constant(od_tensor* tensor) {
  const TensorView constant = tensor;
  require(!constant.is_symbolic(), "a composite used a symbolic tensor from another call");
  Buffer& buffer =
      add_buffer(Buffer::Kind::constant,
                 is_on_host(tensor) ? plan_->device->runtime().cpu() : device_of(tensor),
                 Extent::of(tensor).bytes());
  buffer.constant = Tensor::retain(tensor);
  settle(tensor);
  plan_->own_bytes += constants_.has_adopted(tensor) ? 0 : buffer.bytes;
  return add_slot(buffer, constant.dtype(), constant.sizes(), constant.strides(), 0);
}

Slot& PlanBuilder::add_temporary(const Device& device, const TensorType& type, const Dims& order) {
  const Dims& sizes = *type.sizes;
  const bool is_open = sizes.contains(kUnknown);
  Buffer& buffer =
      is_open ? add_buffer(Buffer::Kind::dynamic, device, 0)
              : add_buffer(Buffer::Kind::temporary, device, byte_count(type.dtype, product(sizes)));
  return add_slot(
      buffer, type.dtype, sizes,
      order.size() == sizes.size() ? dense_strides(sizes, order) : contiguous_strides(sizes), 0);
}

Slot& PlanBuilder::add_view(const Slot& source, const Layout& layout, DType dtype) {
  byte_count(dtype, product(layout.sizes));
  return add_slot(source.buffer, dtype, layout.sizes, layout.strides,
                  source.shift + byte_shift(dtype, layout));
}

Slot& PlanBuilder::on_device(const Device& device, Slot& slot) {
  if (slot.buffer.device == &device) {
    return slot;
  }
  Slot*& copy = copies_[&slot];
  if (copy == nullptr && slot.buffer.kind == Buffer::Kind::constant) {
    od_tensor* whole = slot.buffer.constant.get();
    const auto move = [&] {
      return to_device(device.context(),
                       Tensor::adopt(Handle::view(slot, whole, slot.shift)).get());
    };
    copy = &add_constant(constants_.derive(whole, &slot, device.name(), move).get());
  } else if (copy == nullptr) {
    copy = &add_copy_on(device, slot);
  }
  return *copy;
}

Slot& PlanBuilder::add_copy_on(const Device& device, Slot& slot) {
  const TensorView source = &slot;
  const Extent extent = Extent::of(source);
  Slot& copy = add_slot(add_buffer(Buffer::Kind::temporary, device, extent.bytes()), slot.dtype,
                        source.sizes(), source.strides(), -extent.first);
  add_transfer(copy, slot);
  return copy;
}

void PlanBuilder::add_transfer(Slot& target, Slot& source) {
  Step step =
      start_step(*plan_->device, std::array{to_value(&source)}, std::array<od_tensor*, 1>{&target});
  step.run = run_transfer;
  step.label = "transfer to " + target.buffer.device->name();
  step.plugin = "core";
  add_step(std::move(step), 0);
}

Step PlanBuilder::start_step(const Device& device, Values args,
                             std::span<od_tensor* const> outputs) {
  const std::span<od_tensor*> kept = plan_->arena.make<od_tensor*>(outputs.size());
  std::ranges::copy(outputs, kept.begin());
  Step step;
  step.call.struct_size = sizeof(od_call);
  step.call.thread_count = plan_->thread_count;
  step.call.context = &device.context();
  step.call.args = plan_->arena.copy(args).data();
  step.call.arg_count = args.size();
  step.call.outputs = kept.data();
  step.call.output_count = kept.size();
  step.call.host = static_cast<CallHost*>(this);
  return step;
}

void PlanBuilder::prepare_step(Step step, const od_kernel& kernel) {
  od_prepared prepared{sizeof(od_prepared), nullptr, 0};
  if (kernel.prepare != nullptr) {
    preparing_plugin_ = step.plugin;
    const std::span<od_tensor*> outputs = plan_->arena.make<od_tensor*>(step.outputs().size());
    std::ranges::replace_copy_if(step.outputs(), outputs.begin(), is_dynamic, nullptr);
    od_call call = step.call;
    call.outputs = outputs.data();
    call.user = kernel.user;
    check(kernel.prepare(&call, &prepared));
  }
  step.state = own_state(prepared.state, kernel.release);
  step.run = kernel.run;
  step.call.user = kernel.user;
  add_step(std::move(step), prepared.scratch_bytes);
}

void PlanBuilder::add_step(Step step, size_t scratch_bytes) {
  step.call.state = step.state.get();
  if (scratch_bytes > 0) {
    step.call.scratch = &add_temporary(Device::of(*step.call.context),
                                       {uint8, Dims{static_cast<int64_t>(scratch_bytes)}});
  }
  plan_->steps.push_back(std::move(step));
}

bool PlanBuilder::redirect(const Slot& value, const Slot& target) {
  Buffer& buffer = value.buffer;
  const TensorView layout = &value;
  const bool fits = buffer.kind == Buffer::Kind::temporary &&
                    buffer.device == target.buffer.device && value.shift == 0 &&
                    std::cmp_equal(buffer.bytes, byte_count(value.dtype, value.count)) &&
                    same_layout(layout.sizes(), layout.strides(), TensorView(&target).strides());
  if (fits) {
    buffer.kind = Buffer::Kind::given;
    buffer.source = target.buffer.source;
  }
  return fits;
}

bool PlanBuilder::hand_over(const Slot& value) {
  Buffer& buffer = value.buffer;
  if (!is_dynamic(&value) &&
      (buffer.kind != Buffer::Kind::temporary || buffer.device != plan_->device)) {
    return false;
  }
  buffer.kind = is_dynamic(&value) ? buffer.kind : Buffer::Kind::result;
  buffer.source = plan_->allocations.size();
  buffer.start = -value.shift;
  plan_->allocations.push_back({is_dynamic(&value) ? nullptr : &value, buffer.bytes});
  return true;
}

std::unique_ptr<Plan> PlanBuilder::finish(Values results) && {
  plan_->results = plan_->arena.copy(results);
  drop_unneeded_steps();
  find_hazards();
  lay_out_memory(*plan_);
  return std::move(plan_);
}

const od_tensor* PlanBuilder::pack(const od_call& call, const od_tensor& constant,
                                   const od_packing& packing) {
  require(TensorView(&constant).is_constant(), "only a constant operand can be packed");
  Runtime& runtime = Runtime::of(*call.context);
  const std::string purpose =
      text(preparing_plugin_, ' ', packing.bytes, ' ',
           std::string_view(static_cast<const char*>(packing.key), packing.key_bytes));
  const Tensor packed =
      constants_.derive(Slot::of(&constant).buffer.constant.get(), &constant, purpose, [&] {
        Tensor fresh = new_tensor(*call.context, uint8, {static_cast<int64_t>(packing.bytes)});
        check(packing.fill(packing.user, fresh.get()));
        ++runtime.constants_packed;
        return fresh;
      });
  plan_->own_bytes += constants_.has_adopted(packed.get()) ? 0 : packing.bytes;
  settle(packed.get());
  return plan_->packed.emplace_back(packed).get();
}

// Waiting for a constant now lets runs on any number of streams read it side by side.
void PlanBuilder::settle(const od_tensor* constant) {
  if (!is_on_host(constant) && &device_of(constant) == plan_->device) {
    plan_->constant_streams.insert(Handle::of(constant).stream());
    plan_->device->synchronize(Handle::of(constant).stream());
  }
}

Slot& PlanBuilder::add_slot(Buffer& buffer, DType dtype, const Dims& sizes, const Dims& strides,
                            int64_t shift) {
  Slot& slot = plan_->slots.emplace_back(buffer, dtype, sizes, strides, shift);
  if (const od_tensor* constant = buffer.constant.get()) {
    slot.flags |= OD_TENSOR_CONSTANT | OD_TENSOR_READ_ONLY;
    point_at(slot, *constant, shift);
  }
  return slot;
}

Buffer& PlanBuilder::add_buffer(Buffer::Kind kind, const Device& device, size_t bytes) {
  return plan_->buffers.emplace_back(Buffer{kind, &device, bytes});
}

// Such steps prepared the operands of a kernel that then declined.
void PlanBuilder::drop_unneeded_steps() {
  std::unordered_set<const Buffer*> read;
  const auto is_needed = [&](const od_tensor* output) {
    return output != nullptr && (Slot::of(output).buffer.kind != Buffer::Kind::temporary ||
                                 read.contains(&Slot::of(output).buffer));
  };
  for (Step& step : std::views::reverse(plan_->steps)) {
    if (step.has_effect || std::ranges::any_of(step.outputs(), is_needed)) {
      for_each_tensor(step.args(),
                      [&](const od_tensor* operand) { read.insert(&Slot::of(operand).buffer); });
    } else {
      step.run = nullptr;
    }
  }
  std::erase_if(plan_->steps, [](const Step& step) { return step.run == nullptr; });
}

void PlanBuilder::find_hazards() {
  const auto first = std::ranges::find_if(
      plan_->steps, [&](const Step& step) { return writes_target(*plan_, step); });
  for (auto step = first; step != plan_->steps.end(); ++step) {
    for_each_tensor(step->args(), [&](const od_tensor* operand) {
      const Slot& slot = Slot::of(operand);
      if (slot.buffer.kind != Buffer::Kind::given || is_target(*plan_, slot.buffer)) {
        return;
      }
      const TensorView read = operand;
      const TensorView written = step->outputs()[0];
      const bool is_formula =
          step->works_in_place && Schema::of(*step->call.op).rule != "scatter_along";
      const bool in_step = step == first && step->works_in_place &&
                           (is_formula || operand == step->args()[0].as.tensor) &&
                           slot.shift == 0 && read.dtype() == written.dtype() &&
                           read.sizes() == written.sizes() &&
                           same_layout(read.sizes(), read.strides(), written.strides());
      plan_->hazards.push_back({slot.buffer.source, in_step});
    });
  }
}

}  // namespace opdock::core
