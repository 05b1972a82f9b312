#include "core/graph/lowering.hpp"

#include <algorithm>

#include "core/dispatch/arguments.hpp"
#include "core/dispatch/call.hpp"
#include "core/dispatch/definitions.hpp"
#include "core/dispatch/host_ops.hpp"
#include "core/dispatch/results.hpp"

namespace opdock::core {
namespace {

constexpr int kMaxNesting = 64;
constexpr int64_t kGuess = 2;  // Composites take short cuts for sizes of 0 and 1.

bool all_constant(Values args) {
  bool constant = true;
  for_each_tensor(args, [&](TensorView tensor) {
    constant = constant && !tensor.is_symbolic() && is_on_host(tensor);
  });
  return constant;
}

}  // namespace

Lowering::Lowering(const Target& target, Graph& graph, Options options)
    : target_(target), graph_(graph), options_(options), context_(target.runtime.cpu().context()) {
  context_.scope = this;
}

Values Lowering::lower(const Schema& called, Values args) {
  args = options_.survey ? with_guessed_integers(called, args) : args;
  try {
    // The copy keeps the operands that a composite made and has since let go of.
    return lower_canonical(*called.meaning, graph_.keep(check_arguments(called, args, graph_.arena,
                                                                        options_.knowledge)));
  } catch (const Error& error) {
    if (error.code() != OD_NOT_KNOWN || options_.knowledge == Knowledge::complete) {
      throw;
    }
    const bool is_view = called.meaning->kind == OD_KIND_VIEW && is_tensor(args[0]);
    return unknown_results(
        *called.meaning, args,
        is_view ? view_dtype(*called.meaning, args[0].as.tensor->dtype) : OD_NO_DTYPE);
  }
}

Values Lowering::expand(const Schema& op, Values canonical) {
  require(depth_ < kMaxNesting, "composites call each other more than ", kMaxNesting, " deep");
  Results results(op);
  ++depth_;
  const std::unique_ptr<int, void (*)(int*)> leave(&depth_, [](int* depth) { --*depth; });
  run_definition(context_, op, canonical, results);
  return graph_.keep(results.values());
}

void Lowering::record(const Schema& op, Values args, od_value* results) {
  const bool has_target = std::ranges::any_of(Values(results, op.result_count), is_tensor);
  require(!has_target && !written_parameter(op, args),
          "a composite cannot write in place, as this call of ", op.name, " does");
  require(
      !op.meaning->data_dependent || options_.knowledge == Knowledge::partial || options_.survey,
      "a composite that calls ", op.name, " needs data_dependent in its spec");
  export_values(lower(op, args), results);
}

Values Lowering::with_guessed_integers(const Schema& op, Values args) {
  const auto guess = [&](od_tensor* tensor) {
    if (!TensorView(tensor).is_symbolic()) {
      return tensor;
    }
    const Tensor guessed = new_tensor(context_, int64, TensorView(tensor).sizes());
    std::fill_n(guessed.view().data<int64_t>(), guessed.view().count(), kGuess);
    return graph_.keep(guessed);
  };
  const std::span<od_value> copies = graph_.arena.make(args.size());
  for (size_t index = 0; index < args.size(); ++index) {
    copies[index] = index < op.args.size() && op.args[index].takes_integers()
                        ? graph_.arena.replace_tensors(args.subspan(index, 1), guess)[0]
                        : args[index];
  }
  return copies;
}

Values Lowering::lower_canonical(const Schema& op, std::span<od_value> args) {
  // Only `dyn_shape` is ever a node: the other host ops record the calls that they make.
  if (op.kind == OD_KIND_HOST &&
      (op.rule != "dyn_shape" || (tensor_of(args[0]).count() != kUnknown &&
                                  !tensor_of(args[0]).sizes().contains(kUnknown)))) {
    Results results(op);
    run_host_op(context_, op, args, results.data());
    return graph_.keep(results.values());
  }
  if (options_.fold && !op.is_ordered() && all_constant(args)) {
    return fold(target_.runtime, op, args, graph_);
  }
  promote_operands(op, args, graph_.arena, [this](od_tensor* operand, DType dtype) {
    return lower(builtin("cast"), std::array{to_value(operand), to_value(dtype)})[0].as.tensor;
  });
  if (op.kind == OD_KIND_COMPOSITE) {
    return lower_composite(op, args);
  }
  const Values results = infer_results(op, args);
  graph_.nodes.push_back({&op, args, results, origins});
  return results;
}

Values Lowering::lower_composite(const Schema& op, Values args) {
  if (options_.survey) {
    return survey_composite(op, args);
  }
  if (options_.knowledge == Knowledge::partial || target_.runtime.table().kernels(op).empty()) {
    return expand(op, args);
  }
  // This trace checks the arguments and gives the results' types. It folds nothing, since its
  // constants may be far larger than anything that a kernel needs.
  const size_t nodes_before = graph_.nodes.size();
  Lowering unfolded(target_, graph_, {});
  unfolded.depth_ = depth_;
  const Values traced = unfolded.expand(op, args);
  graph_.nodes.resize(nodes_before);
  if (!target_.best_priority(op, args, traced)) {
    return expand(op, args);
  }
  graph_.nodes.push_back({&op, args, placeholders_like(traced), origins});
  return graph_.nodes.back().results;
}

Values Lowering::survey_composite(const Schema& op, Values args) {
  const auto nodes_before = std::ssize(graph_.nodes);
  const bool may_fold = options_.fold && target_.runtime.table().kernels(op).empty();
  Lowering inner(target_, graph_, {.fold = may_fold, .survey = true});
  inner.depth_ = depth_;
  const Values traced = inner.expand(op, args);
  std::vector<Node> parts(std::make_move_iterator(graph_.nodes.begin() + nodes_before),
                          std::make_move_iterator(graph_.nodes.end()));
  graph_.nodes.resize(nodes_before);
  graph_.nodes.push_back({&op, args, traced, origins, std::move(parts)});
  return traced;
}

Values Lowering::infer_results(const Schema& op, Values args) {
  if (op.kind == OD_KIND_HOST) {
    return graph_.arena.copy(std::array{placeholder(symbolic_host_result(op, args))});
  }
  if (!has_rule(op)) {
    Results results(op);
    run_plugin_rule(target_.runtime, op, args, results);
    return placeholders_like(results.values());
  }
  Inference inference;
  try {
    infer(op, args, inference);
  } catch (const Error& error) {
    if (error.code() != OD_NOT_KNOWN || options_.knowledge == Knowledge::complete) {
      throw;
    }
    return unknown_results(op, args, inference.outputs[0]->dtype);
  }
  const std::span<od_value> results = graph_.arena.make(op.result_count);
  std::ranges::transform(inference.outputs, results.begin(),
                         [this](const auto& type) { return type ? placeholder(*type) : kNone; });
  return results;
}

Values Lowering::unknown_results(const Schema& op, Values args, DType dtype) {
  const std::span<od_value> results = graph_.arena.make(op.result_count);
  for (size_t index = 0; index < results.size(); ++index) {
    const Result& result = op.results[index];
    const std::optional<bool> is_there = result.when.holds({op, args});
    if ((result.type != ResultType::tensor && result.type != ResultType::optional_tensor) ||
        !is_there) {
      fail(OD_NOT_KNOWN,
           "what it returns depends on sizes that are not known until the graph runs");
    }
    results[index] = *is_there ? placeholder({index == 0 ? dtype : OD_NO_DTYPE}) : kNone;
  }
  return results;
}

Values Lowering::placeholders_like(Values results) {
  return graph_.arena.replace_tensors(
      results, [this](od_tensor* tensor) { return placeholder(type_of(tensor)).as.tensor; });
}

od_value Lowering::placeholder(TensorType type) {
  if (options_.survey && type.sizes) {
    std::ranges::replace(*type.sizes, kUnknown, kGuess);
  }
  return to_value(graph_.keep(new_placeholder(target_.runtime.cpu(), type)));
}

Values infer_call(Runtime& runtime, const Schema& op, Values args, Graph& graph) {
  return Lowering(Target::of(runtime.cpu()), graph, {.knowledge = Knowledge::partial})
      .lower(op, args);
}

}  // namespace opdock::core
