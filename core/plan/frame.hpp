#pragma once

#include "core/plan/plan.hpp"

namespace opdock::core {

/// A plan's calls with tensors of their own, ready to be pointed at a run's memory. One thread uses
/// a frame at a time, and any number of frames share a plan.
class Frame final : public CallHost {
 public:
  explicit Frame(const Plan& plan);
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  /// Runs the plan, and sets those of `results` that have no target. It calls no malloc once the
  /// allocator has seen these sizes.
  void run(const od_context& context, od_tensor* const* given, const od_value* const* scalars,
           od_value* results, const od_profiler* profiler = nullptr);

  od_tensor* allocate_output(const od_call& call, size_t index, const Dims& sizes) override;

 private:
  struct Binding {
    od_tensor tensor;
    size_t source;
    int64_t shift;
  };

  od_tensor* bind(const od_tensor* slot);
  void bind_scalars(Values args);
  void run_steps() const;
  void run_with_care(od_tensor* const* given, const od_profiler* profiler) const;
  void run_profiled(const od_profiler& profiler) const;
  [[noreturn]] void fail_in(const od_call& call, od_status status) const;
  void take_results(od_tensor* const* given, od_value* results);
  void take_result(const od_value& planned, od_tensor* const* given, od_value& result);
  void release_allocations();

  const Plan& plan_;
  ValueArena arena_;
  od_context context_;
  od_context host_context_;
  std::vector<od_call> calls_;
  std::vector<Binding> given_bindings_;
  std::vector<Binding> allocated_bindings_;
  std::vector<od_value*> scalars_;
  std::vector<od_tensor*> allocated_;  // During a run.
  /// Whether the one allocation is the one result, as in most eager calls.
  bool is_simple_;
  bool is_on_device_;
};

[[gnu::always_inline]] inline void Frame::run_steps() const {
  for (const Step* step = plan_.steps.data(); const od_call& call : calls_) {
    if (od_status status = (step++)->run(&call)) [[unlikely]] {
      fail_in(call, status);
    }
  }
}

// Inline, since it is most of what a small eager call does.
[[gnu::always_inline]] inline void Frame::run(const od_context& context, od_tensor* const* given,
                                              const od_value* const* scalars, od_value* results,
                                              const od_profiler* profiler) try {
  context_.stream = context.device == context_.device ? context.stream : nullptr;
  context_.random = host_context_.random = context.random;
  od_tensor** const allocated = allocated_.data();
  for (od_tensor** next = allocated; const Plan::Allocation& allocation : plan_.allocations) {
    *next++ = allocation.like == nullptr
                  ? nullptr
                  : Handle::allocate(*allocation.like, allocation.bytes, allocation.like->shift,
                                     context_.stream);
  }
  for (Binding& binding : given_bindings_) {
    point_at(binding.tensor, *given[binding.source], binding.shift);
  }
  for (Binding& binding : allocated_bindings_) {
    point_at(binding.tensor, *allocated[binding.source], binding.shift);
  }
  for (od_value* scalar : scalars_) {
    scalar->as = scalars[scalar->count - 1]->as;
  }

  if (profiler != nullptr || is_on_device_) [[unlikely]] {
    run_with_care(given, profiler);
  } else {
    run_steps();
  }

  if (is_simple_) [[likely]] {
    *results = to_value(std::exchange(*allocated, nullptr));
  } else {
    take_results(given, results);
  }
} catch (...) {
  release_allocations();
  throw;
}

}  // namespace opdock::core
