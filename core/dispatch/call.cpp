#include "core/dispatch/call.hpp"

#include "core/dispatch/arguments.hpp"
#include "core/dispatch/call_planning.hpp"
#include "core/dispatch/definitions.hpp"
#include "core/dispatch/host_ops.hpp"

namespace opdock::core {
namespace {

/// Whether writing `target` could change `input` before a kernel has read it.
bool endangers(const od_tensor& target, const od_tensor& input, bool may_be_target) {
  const auto start = [](const od_tensor& tensor) {
    return is_on_host(&tensor) ? reinterpret_cast<intptr_t>(tensor.data) : tensor.offset;
  };
  if ((!is_on_host(&target) && target.data != input.data) ||
      (may_be_target && start(target) == start(input))) {
    return false;
  }
  const Extent written = Extent::of(&target);
  const Extent read = Extent::of(&input);
  return start(target) + written.first < start(input) + read.last &&
         start(input) + read.first < start(target) + written.last;
}

/// A call whose operands all have data. The first with each signature is planned, and the rest
/// only read their signature and run the plan.
class EagerCall {
 public:
  EagerCall(const od_context& context, const Schema& op, Values args, od_value* results,
            Writing writing)
      : context_(context), op_(op), args_(args), results_(results), writing_(writing) {}

  /// False if this is not such a call, and nothing has been done.
  [[gnu::always_inline]] bool try_run() {
    if (!read_signature()) [[unlikely]] {
      return false;
    }
    PlanCache& cache = PlanCache::local(Runtime::of(context_));
    if (CallPlan* plan = cache.find(signature_)) [[likely]] {
      run(*plan);
    } else {
      plan_and_run(cache);
    }
    return true;
  }

 private:
  [[gnu::always_inline]] bool read_signature() {
    signature_.add(&op_);
    signature_.add(context_.device);
    signature_.add(static_cast<uint64_t>(writing_) | (args_.size() << 8) |
                   (static_cast<uint64_t>(Runtime::of(context_).thread_count()) << 32));
    if (args_.size() > op_.parameter_count) {
      return false;
    }
    const Parameter* parameter = op_.args.data();
    for (const od_value& arg : args_) {
      if (!(arg.tag == OD_TAG_LIST ? read_list(arg, *parameter) : read_leaf(arg, *parameter))) {
        return false;
      }
      ++parameter;
    }
    for (size_t index = 0; index < op_.result_count; ++index) {
      if (is_tensor(results_[index])) [[unlikely]] {
        signature_.add(index);
        if (!read_tensor(results_[index].as.tensor)) {
          return false;
        }
      }
    }
    return true;
  }

  [[gnu::always_inline]] bool read_tensor(od_tensor* tensor) {
    if (tensor == nullptr ||
        (tensor->flags & (OD_TENSOR_HANDLE | OD_TENSOR_SYMBOLIC)) != OD_TENSOR_HANDLE) {
      return false;
    }
    signature_.add_layout(*tensor);
    given_.push_back(tensor);
    return true;
  }

  [[gnu::always_inline]] bool read_leaf(const od_value& value, const Parameter& parameter) {
    if (is_tensor(value)) [[likely]] {
      return parameter.takes_tensors() && read_tensor(value.as.tensor);
    }
    if (is_scalar(value) && leaves_scalars_open(op_, parameter)) {
      signature_.add_scalar_kind(value);
      scalars_.push_back(value);
    } else {
      signature_.add_value(value);
    }
    return value.tag != OD_TAG_LIST;
  }

  bool read_list(const od_value& list, const Parameter& parameter) {
    signature_.add(OD_TAG_LIST | (uint64_t{list.count} << 8));
    return std::ranges::all_of(items_of(list),
                               [&](const od_value& item) { return read_leaf(item, parameter); });
  }

  [[gnu::noinline]] void plan_and_run(PlanCache& cache) {
    Runtime& runtime = Runtime::of(context_);
    if (!runtime.table().catalog().owns(op_)) {
      fail(OD_NOT_FOUND, "the op belongs to another runtime's plugin");
    }
    std::unique_ptr<CallPlan> made = plan_call(device_for(context_, given_.items()), op_, args_,
                                               {results_, op_.result_count}, writing_);
    ++runtime.plans_made;
    if (writing_ != Writing::none) {
      runtime.log().give_notices(op_, args_, true);
    }
    for (const Warning& warning : made->plan->warnings) {
      runtime.log().warn_once(warning);
    }
    CallPlan& plan = *made;
    cache.insert(signature_, made);
    run(plan);
  }

  [[gnu::always_inline]] void run(CallPlan& plan) {
    if (plan.plan->given_count != plan.plan->input_count) [[unlikely]] {
      run_into_targets(plan);
    } else {
      run_frame(plan);
    }
  }

  [[gnu::always_inline]] void run_frame(CallPlan& plan) {
    plan.is_running = true;
    const auto finish = [](CallPlan* running) { running->is_running = false; };
    const std::unique_ptr<CallPlan, decltype(finish)> finisher(&plan, finish);
    plan.frame.run(context_, given_.data(), scalars_.data(), results_);
  }

  [[gnu::noinline]] void run_into_targets(CallPlan& plan) {
    od_tensor* written = plan.written_input ? given_.items()[*plan.written_input] : nullptr;
    if (written != nullptr) {
      given_.insert(plan.plan->input_count, written);
    }
    for (const od_tensor* target : given_.items().subspan(plan.plan->input_count)) {
      require((target->flags & OD_TENSOR_READ_ONLY) == 0, "the tensor to write into is read-only");
      const auto is_endangered = [&](const Hazard& hazard) {
        return endangers(*target, *given_.items()[hazard.input], hazard.may_be_target);
      };
      if (writing_ == Writing::direct && std::ranges::any_of(plan.plan->hazards, is_endangered)) {
        run_staged();
        return;
      }
    }
    run_frame(plan);
    if (written != nullptr) {
      results_[0] = to_value(Tensor::retain(written).release());
    }
  }

  [[gnu::noinline]] void run_staged() {
    EagerCall(context_, op_, args_, results_, Writing::staged).try_run();
  }

  const od_context& context_;
  const Schema& op_;
  Values args_;
  od_value* results_;
  Writing writing_;
  Signature signature_;
  ShortList<od_tensor*, 32> given_;
  ShortList<od_value, 4> scalars_;
};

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

/// An index changes from call to call, so a plan for each would only crowd the cache.
bool is_indexing_view(const Schema& op) {
  return op.kind == OD_KIND_VIEW && op.args.back().type == OD_PARAM_INT;
}

void run_view(const Schema& op, Values args, od_value* results) {
  const Layout layout = view_layout(op, args);
  od_tensor* source = args[0].as.tensor;
  results[0] = to_value(
      Handle::view(Descriptor(device_of(source), source->dtype, layout.sizes, layout.strides),
                   source, byte_shift(source->dtype, layout)));
}

/// A call that has no plan, or none until its integers have been read from tensors.
[[gnu::noinline]] void call_unplanned(const od_context& context, const Schema& called, Values args,
                                      od_value* results, Writing writing) {
  const Schema& op = *called.meaning;
  const Values targets(results, op.result_count);
  const od_context* scope = context.scope != nullptr ? &context : graph_among(args, targets);
  if (scope != nullptr && op.kind != OD_KIND_HOST) {
    Scope::of(*scope)->record(called, args, results);
    return;
  }
  const bool has_target = std::ranges::any_of(targets, is_tensor);
  ValueArena arena;
  if (op.kind == OD_KIND_HOST) {
    require(!has_target, "its result cannot be written into a given tensor");
    require(args.size() == 1 && is_tensor(args[0]), "it takes one tensor");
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
  if (is_indexing_view(op) && !has_target) {
    run_view(op, canonical, results);
  } else if (op.kind == OD_KIND_COMPOSITE && op.data_dependent) {
    require(!has_target,
            "the result's size depends on data, so it cannot be written into a given tensor");
    operand_dtype(op, canonical);
    Results made(op);
    run_definition(context, op, canonical, made);
    made.move_to_empty(results);
  } else {
    EagerCall(context, op, canonical, results, writing).try_run();
  }
}

[[gnu::always_inline]] inline void call(const od_context& context, const Schema& op, Values args,
                                        od_value* results, Writing writing) {
  const Schema& meaning = *op.meaning;
  const bool is_planned =
      meaning.kind == OD_KIND_FORMULA || meaning.kind == OD_KIND_PRIMITIVE ||
      (meaning.kind != OD_KIND_HOST && !meaning.data_dependent && !is_indexing_view(meaning));
  try {
    if (context.scope != nullptr || !is_planned ||
        !EagerCall(context, op, args, results, writing).try_run()) [[unlikely]] {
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
