#include "core/dispatch/call.hpp"

#include "core/dispatch/arguments.hpp"
#include "core/dispatch/definitions.hpp"
#include "core/dispatch/eager.hpp"
#include "core/dispatch/host_ops.hpp"
#include "core/graph/lowering.hpp"
#include "registry/catalog.hpp"

namespace opdock::core {
namespace {

/// The scope of the first operand or target that is a value of a graph.
const od_context* graph_among(Values args, Values targets) {
  const od_context* scope = nullptr;
  for (const Values values : {args, targets}) {
    for_each_tensor(values, [&](const od_tensor* tensor) {
      require_handle(tensor);
      scope = scope == nullptr && Handle::of(tensor).symbol() != nullptr ? tensor->context : scope;
    });
  }
  return scope;
}

void run_view(const Schema& op, Values args, od_value* results) {
  const Layout layout = view_layout(op, args);
  od_tensor* source = args[0].as.tensor;
  results[0] = to_value(
      Handle::view(Descriptor(device_of(source), source->dtype, layout.sizes, layout.strides),
                   source, byte_shift(source->dtype, layout)));
}

/// As in a trace, an error names the op that the user called, and not the step that failed.
void run_steps(const od_context& context, const Schema& op, Values args, Results& results) {
  try {
    run_definition(where_operands_are(context, args), op, args, results);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    const size_t end = message.find(": ");
    if (end == std::string_view::npos || find_builtin(message.substr(0, end)) == nullptr) {
      throw;
    }
    fail(error.code(), message.substr(end + 2));
  }
}

void call_unplanned(const od_context& context, const Schema& called, Values args, od_value* results,
                    Writing writing);

/// So that a call which is refused for one of its targets has updated nothing.
void check_targets(const od_context& context, const Schema& op, Values args, Values targets) {
  Graph scratch;
  const Values results = infer_call(Runtime::of(context), op, args, scratch);
  for (size_t index = 0; index < targets.size(); ++index) {
    if (is_tensor(targets[index]) && is_tensor(results[index])) {
      check_target(*targets[index].as.tensor, *results[index].as.tensor);
    }
  }
}

void update_arguments(const od_context& context, const Update& update, Values args) {
  std::array<od_value, OD_MAX_RESULTS> targets{};
  for (size_t index = 0; index < update.parameters.size(); ++index) {
    // One that is missing or no tensor is refused with the other arguments.
    const size_t position = update.parameters[index];
    targets[index] = position < args.size() && is_tensor(args[position]) ? args[position] : kNone;
  }
  call_unplanned(context, builtin(update.from), args, targets.data(), Writing::direct);
}

/// A call that has no plan, or none until its integers have been read from tensors.
[[gnu::noinline]] void call_unplanned(const od_context& context, const Schema& called, Values args,
                                      od_value* results, Writing writing) {
  const Schema& op = *called.meaning;
  const Values targets(results, op.result_count);
  const od_context* scope = context.scope != nullptr ? &context : graph_among(args, targets);
  const bool has_target = std::ranges::any_of(targets, is_tensor);
  if (writing == Writing::direct && updates_arguments(called, args)) {
    if (has_target) {
      check_targets(context, called, args, targets);
    }
    update_arguments(context, *op.updates, args);
    writing = Writing::staged;
  }
  if (scope != nullptr && op.kind != OD_KIND_HOST) {
    Scope::of(*scope)->record(called, args, results);
    return;
  }
  ValueArena arena;
  if (op.kind == OD_KIND_HOST) {
    require(!has_target, "its result cannot be written into a given tensor");

    run_host_op(scope != nullptr ? *scope : context, op, args, results);
    return;
  }
  const Values canonical = check_arguments(called, args, arena, Knowledge::complete);
  for (const Values values : {canonical, targets}) {
    for_each_tensor(values, [](TensorView tensor) {
      require(!tensor.is_symbolic(), "a placeholder has no data to compute with");
    });
  }
  if (writing != Writing::none) {
    Runtime::of(context).log().give_notices(called, args, true);
  }
  if (is_indexing_view(op)) {
    require(!has_target, "to write a view into a tensor, use assign");
    run_view(op, canonical, results);
  } else if (is_stepwise(op)) {
    require(!has_target,
            "the result's size depends on data, so it cannot be written into a given tensor");
    operand_dtype(op, canonical);
    Results made(op);
    run_steps(context, op, canonical, made);
    made.move_to_empty(results);
  } else {
    try_eager_call(context, op, canonical, results, writing);
  }
}

[[gnu::always_inline]] inline void call(const od_context& context, const Schema& op, Values args,
                                        od_value* results, Writing writing) {
  try {
    if (context.scope != nullptr || !try_eager_call(context, op, args, results, writing))
        [[unlikely]] {
      call_unplanned(context, op, args, results, writing);
    }
  } catch (const Error& error) {
    // Within a composite's trace, the op that the user called is the one to name.
    if (context.scope != nullptr && dynamic_cast<NamedScope*>(Scope::of(context)) == nullptr) {
      throw;
    }
    fail(error.code(), op.name, ": ", error.what());
  }
}

}  // namespace

void call(const od_context& context, const Schema& op, Values args, od_value* results) {
  call(context, op, args, results, Writing::direct);
}

void call_without_writing(const od_context& context, const Schema& op, Values args,
                          od_value* results) {
  call(context, op, args, results, Writing::none);
}

Tensor call_for_tensor(const od_context& context, const Schema& op, Values args) {
  od_value result = kNone;
  call(context, op, args, &result);
  return Tensor::adopt(result.as.tensor);
}

Values fold(Runtime& runtime, const Schema& op, Values args, Graph& graph) {
  Results results(op);
  call_without_writing(runtime.cpu().context(), op, args, results.data());
  return graph.arena.replace_tensors(results.values(), [&](od_tensor* result) {
    return graph.keep(with_flags(result, OD_TENSOR_CONSTANT));
  });
}

}  // namespace opdock::core
