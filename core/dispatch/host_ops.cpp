#include "core/dispatch/host_ops.hpp"

#include <algorithm>

#include "core/dispatch/call.hpp"
#include "core/dispatch/results.hpp"
#include "core/graph/graph.hpp"
#include "core/taylor/jet.hpp"
#include "core/tensor/exchange.hpp"
#include "opdock/args/tensor/properties.hpp"
#include "opdock/call.hpp"
#include "registry/canonical.hpp"

namespace opdock::core {
namespace {

od_value dyn_shape(const od_context& context, const Tensor& input) {
  const Dims sizes = input.view().sizes();
  if (input.view().rank() != OD_UNKNOWN_RANK && !sizes.contains(kUnknown)) {
    Tensor known = new_tensor(Runtime::of(context).cpu().context(), int64, {sizes.size()});
    std::ranges::copy(sizes, known.view().data<int64_t>());
    return to_value(known.release());
  }
  if (Scope::of(context) == nullptr) {
    fail(OD_NOT_KNOWN, "the shape is not known, and there is no graph to compute it in");
  }
  od_value result = kNone;
  Scope::of(context)->record(builtin("dyn_shape"), std::array{to_value(input)}, &result);
  return result;
}

od_value shape(const od_context& context, const Tensor& input) {
  od_value* items = nullptr;
  Value list(new_list(input.rank(), &items));
  const Dims sizes = input.view().sizes();
  const Value computed(sizes.contains(kUnknown) ? dyn_shape(context, input) : kNone);
  for (int axis = 0; axis < sizes.size(); ++axis) {
    items[axis] =
        sizes[axis] != kUnknown
            ? to_value(sizes[axis])
            : to_value(call_for_tensor(context, builtin("index_axis"),
                                       std::array{computed.get(), to_value(0), to_value(axis)})
                           .release());
  }
  return list.release();
}

od_value rank(const od_context& /*context*/, const Tensor& input) { return to_value(input.rank()); }

od_value numel(const od_context& context, const Tensor& input) {
  if (input.view().count() != kUnknown) {
    return to_value(input.count());
  }
  return to_value(
      call_for_tensor(context, builtin("onnx_size"), std::array{to_value(input)}).release());
}

od_value has_complex_dtype(const od_context& /*context*/, const Tensor& input) {
  return to_value(is_complex(input.dtype()));
}

od_value has_float_dtype(const od_context& /*context*/, const Tensor& input) {
  return to_value(is_floating(input.dtype()));
}

od_value is_nonzero(const od_context& context, const Tensor& input) {
  require(input.view().count() == kUnknown || input.count() == 1,
          "input must have one element, and its shape is ", input.view().sizes());
  const Tensor element =
      call_for_tensor(context, builtin("reshape"), std::array{to_value(input), to_value(Values())});
  Tensor truth =
      call_for_tensor(context, builtin("cast"), std::array{to_value(element), to_value(bool_)});
  return truth.is_symbolic() ? to_value(truth.release()) : to_value(truth.item<bool>());
}

template <od_value (*kFunction)(const od_context&, const Tensor&)>
od_value of_tensor(const od_context& context, const Schema& /*op*/, Values args) {
  if (args.size() != 1 || !is_tensor(args[0])) {
    fail(OD_INVALID_TYPE, "it takes one tensor");
  }
  return kFunction(context, Tensor::retain(args[0].as.tensor));
}

od_value is_a_tensor(const od_context& /*context*/, const Schema& /*op*/, Values args) {
  require(args.size() == 1, "it takes one argument");
  return to_value(is_tensor(args[0]));
}

od_value move_to(const od_context& context, const Schema& op, Values given) {
  ValueArena arena;
  const Values canonical = canonicalize(op, given, arena, Knowledge::partial);
  const args::MoveTo args(canonical);
  od_tensor* input = canonical[0].as.tensor;
  od_context target = Runtime::of(context).device(args.to()).context();
  target.stream = target.device == context.device ? context.stream : nullptr;
  Tensor moved = context.scope != nullptr || Device::of(target).holds(*input)
                     ? call_for_tensor(context, builtin("copy"), canonical.first(1))
                     : to_device(target, input);
  if (args.blocking() && !moved.is_symbolic()) {
    Device::of(target).synchronize(target.stream);
  }
  return to_value(moved.release());
}

struct HostOp {
  std::string_view name;
  od_value (*function)(const od_context&, const Schema&, Values);
};

constexpr auto kHostOps = std::to_array<HostOp>({
    {"dyn_shape", of_tensor<dyn_shape>},
    {"is_complex", of_tensor<has_complex_dtype>},
    {"is_floating_point", of_tensor<has_float_dtype>},
    {"is_nonzero", of_tensor<is_nonzero>},
    {"is_tensor", is_a_tensor},
    {"move_to", move_to},
    {"numel", of_tensor<numel>},
    {"rank", of_tensor<rank>},
    {"shape", of_tensor<shape>},
});

}  // namespace

void run_host_op(const od_context& context, const Schema& op, Values args, od_value* results) {
  if (op.rule == "taylor") {
    run_taylor_op(context, op, args, results);
    return;
  }
  results[0] = std::ranges::find(kHostOps, op.name, &HostOp::name)->function(context, op, args);
}

TensorType symbolic_host_result(const Schema& op, Values args) {
  if (op.results[0].type != ResultType::tensor) {
    fail(OD_NOT_KNOWN, "the shape is not known until the graph runs");
  }
  const int axes = tensor_of(args[0]).rank();
  return {int64, Dims{axes == OD_UNKNOWN_RANK ? kUnknown : axes}};
}

}  // namespace opdock::core
