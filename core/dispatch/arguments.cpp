#include "core/dispatch/arguments.hpp"

#include <algorithm>

#include "core/runtime/runtime.hpp"
#include "core/tensor/exchange.hpp"
#include "registry/promotion.hpp"

namespace opdock::core {
namespace {

/// Conservative: it is true of a few interleaved layouts whose elements are all apart.
bool may_overlap_itself(TensorView tensor) {
  Dims axes = Dims::range(0, tensor.rank());
  std::ranges::sort(axes, {}, [&](int64_t axis) { return std::abs(tensor.stride(axis)); });
  int64_t reach = 0;
  for (const int64_t axis : axes) {
    if (tensor.size(axis) > 1 && std::abs(tensor.stride(axis)) <= reach) {
      return true;
    }
    reach += std::abs(tensor.stride(axis)) * (tensor.size(axis) - 1);
  }
  return false;
}

}  // namespace

void require_handle(const od_tensor* tensor) {
  require(tensor != nullptr, "a tensor is null");
  require((tensor->flags & OD_TENSOR_HANDLE) != 0,
          "a tensor is not a handle: wrap a kernel's operand with tensor_wrap first");
}

std::span<od_value> check_arguments(const Schema& called, Values args, ValueArena& arena,
                                    Knowledge knowledge) {
  std::vector<Tensor> copies;
  std::span<od_value> moved;
  for (size_t index = 0; index < std::min(args.size(), called.args.size()); ++index) {
    bool is_on_device = false;
    for_each_tensor(args.subspan(index, 1), [&](TensorView tensor) {
      require_handle(tensor.get());
      is_on_device = is_on_device || (!tensor.is_symbolic() && !is_on_host(tensor));
    });
    if (is_on_device && called.args[index].takes_integers()) {
      moved = moved.empty() ? arena.copy(args) : moved;
      moved[index] = arena.replace_tensors(args.subspan(index, 1), [&](od_tensor* tensor) {
        return TensorView(tensor).is_symbolic()
                   ? tensor
                   : copies
                         .emplace_back(
                             to_device(device_of(tensor).runtime().cpu().context(), tensor))
                         .get();
      })[0];
    }
  }
  const std::span<od_value> own =
      canonicalize(called, moved.empty() ? args : moved, arena, knowledge);
  return called.meaning == &called ? own : canonicalize(*called.meaning, own, arena, knowledge);
}

void promote_operands(const Schema& op, std::span<od_value> args, ValueArena& arena,
                      const std::function<od_tensor*(od_tensor*, DType)>& cast) {
  const DType dtype = operand_dtype(op, args);
  if (op.kind != OD_KIND_FORMULA && op.promotion == Promotion::none) {
    return;
  }
  for (size_t index = 0; index < args.size(); ++index) {
    if (op.args[index].takes_tensors() && op.args[index].promoted) {
      args[index] = arena.replace_tensors(args.subspan(index, 1), [&](od_tensor* tensor) {
        return tensor->dtype == dtype ? tensor : cast(tensor, dtype);
      })[0];
    }
  }
}

std::optional<size_t> written_parameter(const Schema& called, Values args) {
  const Schema& op = *called.meaning;
  if (op.writes && op.writes->when.holds({op, args}) == true) {
    return op.writes->parameter;
  }
  return std::nullopt;
}

bool updates_arguments(const Schema& called, Values args) {
  const Schema& op = *called.meaning;
  return op.updates && op.updates->when.holds({op, args}) == true;
}

void check_target(const od_tensor& target, const od_tensor& value) {
  const TensorView into = &target;
  const TensorView from = &value;
  if (into.rank() != OD_UNKNOWN_RANK && from.rank() != OD_UNKNOWN_RANK) {
    require(std::ranges::equal(into.sizes(), from.sizes(), agree), "the result has shape ",
            from.sizes(), ", and the tensor to write it into has ", into.sizes());
  }
  if (is_valid(into.dtype()) && is_valid(from.dtype()) &&
      !is_same_kind_or_wider(into.dtype(), from.dtype())) {
    fail(OD_INVALID_TYPE, "the result is ", from.dtype(), ", and the tensor to write it into is ",
         into.dtype());
  }
  require((target.flags & OD_TENSOR_READ_ONLY) == 0, "the tensor to write into is read-only");
  require(into.count() == 0 || into.count() == kUnknown || !may_overlap_itself(into),
          "the tensor to write into repeats its elements, as a broadcast view does: copy it first");
}

Device& device_for(const od_context& context, std::span<od_tensor* const> operands) {
  if (operands.empty()) {
    return Device::of(context);
  }
  Runtime& runtime = Runtime::of(context);
  Device& device = is_on_host(operands.front()) ? runtime.cpu() : device_of(operands.front());
  require(&device.runtime() == &runtime, "an operand is on ", device.name(), " of another runtime");
  for (const od_tensor* operand : operands) {
    if (!device.holds(*operand)) {
      fail(OD_INVALID_ARGUMENT, "operands are on different devices: ", device.name(), " and ",
           device_of(operand).name());
    }
  }
  return device;
}

od_context where_operands_are(const od_context& context, Values args) {
  od_context own = context;
  for_each_tensor(args,
                  [&](od_tensor* operand) { own.device = &device_for(context, {&operand, 1}); });
  own.stream = own.device == context.device ? context.stream : nullptr;
  return own;
}

}  // namespace opdock::core
