#include <algorithm>

#include "opdock/args/primitives/elementwise.hpp"
#include "opdock/args/tensor/creation.hpp"
#include "registry/canonical.hpp"
#include "registry/formula.hpp"
#include "registry/promotion.hpp"
#include "registry/rules/rules.hpp"

namespace opdock::rules {
namespace {

/// Its axes from the largest stride to the smallest. Those of size 1 stay where they are.
Dims memory_order(TensorView tensor) {
  Dims long_axes;
  std::ranges::copy_if(Dims::range(0, tensor.rank()), std::back_inserter(long_axes),
                       [&](int64_t axis) { return tensor.size(axis) != 1; });
  Dims sorted = long_axes;
  std::ranges::sort(sorted, {},
                    [&](int64_t axis) { return std::pair(-std::abs(tensor.stride(axis)), axis); });
  Dims order = Dims::range(0, tensor.rank());
  for (int index = 0; index < sorted.size(); ++index) {
    order[long_axes[index]] = sorted[index];
  }
  return order;
}

bool repeats(TensorView tensor) {
  return std::ranges::any_of(Dims::range(0, tensor.rank()), [&](int64_t axis) {
    return tensor.stride(axis) == 0 && tensor.size(axis) != 1;
  });
}

}  // namespace

void broadcast_operands(const Schema& op, Values args, Inference& inference) {
  Dims sizes;
  for_each_tensor(args, [&](TensorView tensor) { sizes = broadcast(sizes, tensor.sizes()); });
  inference.outputs[0]->sizes = sizes;
  for_each_tensor(args, [&](TensorView tensor) {
    if (inference.order.empty() && tensor.sizes() == sizes && !repeats(tensor)) {
      inference.order = memory_order(tensor);
    }
  });
  for (size_t index = 0; index < args.size(); ++index) {
    if (is_tensor(args[index]) ||
        (op.args[index].type == OD_PARAM_OPERAND && is_scalar(args[index]))) {
      inference.broadcasts.push_back({index, sizes});
    }
  }
}

void same_as_input(const Schema& /*op*/, Values args, Inference& inference) {
  require(!args.empty() && is_tensor(args[0]),
          "the rule same_as_input needs a tensor as the first argument");
  inference.outputs[0] = {tensor_of(args[0]).dtype(), tensor_of(args[0]).sizes()};
}

void elementwise(const Schema& op, Values args, Inference& inference) {
  inference.outputs[0]->dtype = operand_dtype(op, args);
  require(inference.outputs[0]->dtype != OD_NO_DTYPE, "the rule elementwise needs an operand");
  broadcast_operands(op, args, inference);
}

void map(const Schema& op, Values args, Inference& inference) {
  const args::Map map(args);
  check_formula(map.formula(), map.inputs());
  inference.outputs[0]->dtype = map.formula().back().dtype;
  broadcast_operands(op, args, inference);
}

void full(const Schema& /*op*/, Values args, Inference& inference) {
  const args::Full full(args);
  const od_value value = full.fill_value();
  const DType dtype = full.dtype().value_or(scalar_dtype(value));
  if (is_integer(dtype) && value.tag <= OD_TAG_UINT && !holds_integer(dtype, value)) {
    fail(OD_OUT_OF_RANGE, describe(value), " does not fit ", dtype);
  }
  if (value.tag == OD_TAG_COMPLEX && !is_complex(dtype)) {
    fail(OD_INVALID_TYPE, "the complex number ", describe(value), " does not fit ", dtype);
  }
  inference.outputs[0] = {dtype, Dims(full.size())};
}

void iota(const Schema& /*op*/, Values args, Inference& inference) {
  const args::Iota iota(args);
  inference.outputs[0] = {iota.dtype(), Dims{iota.count()}};
}

DType check_fused(std::span<const od_instruction> code, const TensorType& primary, Values inputs) {
  if (code.empty()) {
    require(inputs.empty(), "there are inputs for a formula, and no formula");
    return primary.dtype;
  }
  od_tensor stand_in{};
  stand_in.dtype = primary.dtype;
  std::vector<od_value> all{to_value(&stand_in)};
  all.insert(all.end(), inputs.begin(), inputs.end());
  check_formula(code, all);
  for_each_tensor(inputs, [&](TensorView tensor) {
    require(broadcast(*primary.sizes, tensor.sizes()) == *primary.sizes,
            "a formula's input of shape ", tensor.sizes(), " does not broadcast to ",
            *primary.sizes);
  });
  return code.back().dtype;
}

}  // namespace opdock::rules
