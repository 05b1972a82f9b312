#include "core/dispatch/host_ops.hpp"

#include <algorithm>

#include "core/dispatch/call.hpp"
#include "core/dispatch/results.hpp"
#include "core/graph/graph.hpp"
#include "opdock/call.hpp"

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

struct HostOp {
  std::string_view name;
  od_value (*function)(const od_context&, const Tensor&);
};

constexpr auto kHostOps =
    std::to_array<HostOp>({{"dyn_shape", dyn_shape}, {"rank", rank}, {"shape", shape}});

}  // namespace

void run_host_op(const od_context& context, const Schema& op, Values args, od_value* results) {
  results[0] = std::ranges::find(kHostOps, op.name, &HostOp::name)
                   ->function(context, Tensor::retain(args[0].as.tensor));
}

TensorType symbolic_host_result(const Schema& op, Values args) {
  if (op.results[0].type != ResultType::tensor) {
    fail(OD_NOT_KNOWN, "the shape is not known until the graph runs");
  }
  const int axes = tensor_of(args[0]).rank();
  return {int64, Dims{axes == OD_UNKNOWN_RANK ? kUnknown : axes}};
}

}  // namespace opdock::core
