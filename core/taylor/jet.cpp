// The arguments and results of `jet` and `derivative`.
#include "core/taylor/jet.hpp"

#include "core/dispatch/arguments.hpp"
#include "core/dispatch/call.hpp"
#include "core/dispatch/results.hpp"
#include "core/taylor/propagation.hpp"
#include "registry/inference.hpp"
#include "registry/promotion.hpp"

namespace opdock::core {
namespace {

using taylor::Jet;

/// Binomial coefficients leave float64 soon after this.
constexpr int64_t kHighestOrder = 1000;

std::vector<Tensor> listed(const od_value& one_or_many) {
  std::vector<Tensor> tensors;
  for_each_tensor({&one_or_many, 1}, [&](od_tensor* it) { tensors.push_back(Tensor::retain(it)); });
  return tensors;
}

Tensor in_dtype(const Tensor& tensor, DType dtype) {
  return tensor.dtype() == dtype ? tensor : ops::cast(tensor, dtype);
}

/// In a handle of its own, since a jet is found by its value's handle and a tensor may come twice.
Jet start_jet(const Tensor& primal, int64_t order) {
  require(order >= 1 && order <= kHighestOrder, "the order must be from 1 to ", kHighestOrder,
          ", not ", order);
  const bool is_inexact = is_floating(primal.dtype()) || is_complex(primal.dtype());
  Jet jet(order + 1);
  jet[0] = is_inexact ? ops::reshape(primal, primal.sizes()) : ops::cast(primal, float32);
  return jet;
}

Jet rising_jet(const Tensor& primal, int64_t order) {
  Jet jet = start_jet(primal, order);
  jet[1] = ops::broadcast_to(ops::ones({}, jet[0].dtype()), primal.sizes());
  return jet;
}

Jet given_jet(const Tensor& primal, const Tensor& series) {
  const Tensor rates = series.sizes() == primal.sizes() ? ops::expand_dims(series, 0) : series;
  require(rates.rank() > 0 && rates.sizes().from(1) == primal.sizes(), "a series has shape ",
          series.sizes(), ", and needs its primal's, ", primal.sizes(), ", after the first axis");
  Jet jet = start_jet(primal, rates.size(0));
  if (!is_same_kind_or_wider(jet[0].dtype(), series.dtype())) {
    fail(OD_INVALID_TYPE, "a series is ", series.dtype(), ", and its primal is ", primal.dtype());
  }
  for (size_t order = 1; order < jet.size(); ++order) {
    jet[order] = in_dtype(ops::index_axis(rates, 0, order - 1), jet[0].dtype());
  }
  return jet;
}

std::vector<Jet> input_jets(const Schema& op, Values args) {
  const std::vector<Tensor> primals = listed(args[1]);
  const std::vector<Tensor> series = listed(args[2]);
  const bool has_series = op.args[2].takes_tensors();
  require(!has_series || series.size() == primals.size(), "there are ", primals.size(),
          " primals and ", series.size(), " series");
  std::vector<Jet> jets;
  for (const Tensor& primal : primals) {
    jets.push_back(has_series ? given_jet(primal, series[jets.size()])
                              : rising_jet(primal, args[2].as.integer));
    require(jets.back().size() == jets.front().size(), "the series differ in their first sizes");
  }
  return jets;
}

void check_inputs(const Recording& function, const std::vector<Jet>& jets) {
  require(function.inputs().size() == jets.size(), "fn has ", function.inputs().size(),
          " inputs, and there are ", jets.size(), " primals");
  require(!function.outputs().empty(), "fn has no result");
  for (size_t index = 0; index < jets.size(); ++index) {
    const TensorView input = function.inputs()[index].type;
    const Tensor& primal = jets[index].front();
    require(input.dtype() == primal.dtype() &&
                (input.rank() == OD_UNKNOWN_RANK ||
                 std::ranges::equal(input.sizes(), primal.sizes(), agree)),
            "input ", index, " of fn is ", input.dtype(), " ", input.sizes(),
            ", and its primal is ", primal.dtype(), " ", primal.sizes());
  }
}

/// Makes `graph` one call of an op.
void record_call(Recording& graph, std::string_view name, const std::vector<Jet>& jets) {
  const Schema& op = Runtime::of(graph.root()).table().catalog().get(name);
  std::vector<od_value> args;
  args.reserve(jets.size());
  for (const Jet& jet : jets) {
    args.push_back(to_value(graph.add_input(text(args.size()), type_of(jet.front().get()))));
  }
  Results results(op);
  call(graph.root(), op, args, results.data());
  for_each_tensor(results.values(), [&](od_tensor* result) {
    graph.add_output(text(graph.outputs().size()), result);
  });
}

Tensor derivatives_in(Jet jet, bool only_last) {
  for (Tensor& rate : std::span(jet).last(only_last ? 1 : jet.size() - 1)) {
    rate = rate ? rate : ops::broadcast_to(ops::zeros({}, jet[0].dtype()), jet[0].sizes());
  }
  return only_last ? ops::copy(jet.back()) : ops::stack(std::span<const Tensor>(jet).subspan(1));
}

od_value one_or_many(const std::vector<Tensor>& tensors, ValueArena& arena) {
  return tensors.size() == 1 ? to_value(tensors[0])
                             : arena.list(items_of(Operands(tensors).value()));
}

}  // namespace

void run_taylor_op(const od_context& context, const Schema& op, Values args, od_value* results) {
  ValueArena arena;
  const Values canonical = check_arguments(op, args, arena, Knowledge::complete);
  operand_dtype(op, canonical);
  const od_context place =
      context.scope != nullptr ? context : where_operands_are(context, canonical);
  const Using current(&place);
  std::vector<Jet> inputs = input_jets(op, canonical);
  std::optional<Recording> named;
  if (canonical[0].tag == OD_TAG_STRING) {
    record_call(named.emplace(context), string_of(canonical[0]), inputs);
  }
  const Recording& function = named ? *named : Recording::of(*canonical[0].as.graph);
  check_inputs(function, inputs);
  std::vector<Tensor> values;
  std::vector<Tensor> derivatives;
  for (const Jet& jet : taylor::propagate(place, function, std::move(inputs))) {
    values.push_back(jet.front());
    derivatives.push_back(derivatives_in(jet, !op.args[2].takes_tensors()));
  }
  Results made(op);
  export_values(std::array{one_or_many(values, arena), one_or_many(derivatives, arena)},
                made.data());
  made.move_to_empty(results);
}

}  // namespace opdock::core
