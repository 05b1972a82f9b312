#pragma once

#include <map>
#include <memory>

#include "core/plan/constant_store.hpp"
#include "core/plan/plan.hpp"

namespace opdock::core {

/// Makes the slots and steps of a plan. It chooses no kernels.
class PlanBuilder final : public CallHost {
 public:
  PlanBuilder(const Device& device, ConstantStore& constants);

  Plan& plan() { return *plan_; }

  /// The next of the tensors that each run is given. Inputs come before targets.
  Slot& add_input(const od_tensor& like);
  Slot& add_target(const od_tensor& like);
  Slot& add_constant(od_tensor* tensor);
  /// Dense, with its axes in `order`, or row-major if that is empty. With unknown sizes it is
  /// dynamic.
  Slot& add_temporary(const Device& device, const TensorType& type, const Dims& order = {});
  Slot& add_view(const Slot& source, const Layout& layout, DType dtype);

  /// The slot itself if it is on `device`, or else a copy there, which all its users share.
  Slot& on_device(const Device& device, Slot& slot);
  /// A new copy with the same strides, on a device other than its own.
  Slot& add_copy_on(const Device& device, Slot& slot);
  /// Adds a step that copies the extent of `source` over that of `target`, on another device.
  void add_transfer(Slot& target, Slot& source);

  /// A step on `device`, for the caller to give a function and a state. Slots must be on the
  /// device.
  Step start_step(const Device& device, Values args, std::span<od_tensor* const> outputs);
  void add_step(Step step, size_t scratch_bytes);
  /// Adds the step with `kernel` as its function, or throws what the kernel's `prepare` returns.
  void prepare_step(Step step, const od_kernel& kernel);

  /// Makes the step that writes `value` write `target` instead, if their layouts allow.
  static bool redirect(const Slot& value, const Slot& target);
  /// Makes the buffer of `value` a result that the caller will own, if it is a temporary on the
  /// plan's device.
  bool hand_over(const Slot& value);

  /// Drops the steps that nothing needs, and lays out the memory.
  std::unique_ptr<Plan> finish(Values results) &&;

  const od_tensor* pack(const od_call& call, const od_tensor& constant,
                        const od_packing& packing) override;

 private:
  Slot& add_slot(Buffer& buffer, DType dtype, const Dims& sizes, const Dims& strides,
                 int64_t shift);
  Buffer& add_buffer(Buffer::Kind kind, const Device& device, size_t bytes);
  Slot& add_given(const od_tensor& like);
  void settle(const od_tensor* constant);
  void drop_unneeded_steps();
  void find_hazards();

  std::unique_ptr<Plan> plan_;
  ConstantStore& constants_;
  std::string preparing_plugin_;
  std::map<const Slot*, Slot*> copies_;  // Each slot's twin on the other device.
};

/// Places each temporary buffer in its device's arena. Buffers whose lives do not overlap share
/// memory.
void lay_out_memory(Plan& plan);

}  // namespace opdock::core
