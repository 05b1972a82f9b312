#include "registry/example.hpp"

#include <algorithm>

#include "registry/base_functions.hpp"
#include "registry/formula.hpp"

namespace opdock {
namespace {

DType dtype_for(const Parameter& parameter, DType dtype) {
  if (!parameter.one_of || (parameter.promoted && parameter.one_of->contains(dtype))) {
    return dtype;
  }
  return parameter.one_of->members().back();
}

od_value single_function(const Document& name, DType dtype, ValueArena& arena) {
  const auto function = find_base_function(name.string());
  if (!function || kBaseFunctions[*function].typing != BaseFunction::Typing::arithmetic) {
    name.reject("\"", name.scalar, "\" is not an arithmetic base function");
  }
  FormulaWriter writer;
  const DType held = dtype == bool_ ? uint8 : widened(dtype);
  const auto input = [&](int number) {
    return number < kBaseFunctions[*function].operands
               ? writer.cast(writer.apply(OD_FN_INPUT, dtype, number), held)
               : -1;
  };
  const int first = input(0);
  const int result = writer.cast(writer.apply(*function, held, first, input(1)), dtype);
  return arena.formula(std::move(writer).finish(result).code);
}

/// An op without tensor operands runs in the dtype that this parameter asks for.
const Parameter* deciding_parameter(const Schema& op) {
  const auto found = std::ranges::find(op.args, OD_PARAM_DTYPE, &Parameter::type);
  return found != op.args.end() && std::ranges::none_of(op.args, &Parameter::takes_tensors) &&
                 std::ranges::none_of(op.args, &Parameter::takes_sparse)
             ? &*found
             : nullptr;
}

/// It has two entries.
od_value sparse_example(od_sparse_format format, const od_value& shape, DType dtype,
                        ValueArena& arena, const MakeTensor& make_tensor) {
  const Dims sizes = integers_of(shape);
  require(sizes.size() == 2, "an example's sparse tensor is a matrix, not ", describe(shape));
  std::vector<od_value> items{to_value(format)};
  if (format == OD_SPARSE_CSR) {
    items.push_back(to_value(make_tensor(int32, {sizes[0] + 1})));
  }
  items.push_back(to_value(make_tensor(int32, format == OD_SPARSE_CSR ? Dims{2} : Dims{2, 2})));
  items.push_back(to_value(make_tensor(dtype, {2})));
  std::ranges::copy(items_of(shape), std::back_inserter(items));
  return arena.list(items);
}

}  // namespace

DType usual_dtype(const Schema& op) {
  const Parameter* deciding = deciding_parameter(op);
  const auto& dtypes = deciding != nullptr && deciding->one_of ? *deciding->one_of : op.dtypes;
  return dtypes.contains(float32) || dtypes.members().empty() ? float32 : dtypes.members().back();
}

std::span<od_value> example_arguments(const Schema& op, const Document& example, DType dtype,
                                      ValueArena& arena, const MakeTensor& make_tensor) {
  const std::span<od_value> args = arena.make(op.args.size());
  std::ranges::fill(args, kDefault);
  for (const Document& node : example.children) {
    const auto position = op.find_parameter(node.key);
    if (!position) {
      node.reject(op.name, " has no parameter \"", node.key, "\"");
    }
    const Parameter& parameter = op.args[*position];
    const auto operand = [&](const od_value& value) {
      if (parameter.takes_sparse()) {
        return sparse_example(parameter.type == OD_PARAM_CSR ? OD_SPARSE_CSR : OD_SPARSE_COO, value,
                              dtype, arena, make_tensor);
      }
      return value.tag == OD_TAG_LIST
                 ? to_value(make_tensor(dtype_for(parameter, dtype), integers_of(value)))
                 : value;
    };
    od_value& arg = args[*position] = parameter.type == OD_PARAM_FORMULA
                                          ? single_function(node, dtype, arena)
                                          : parse_value(parameter, node, arena);
    if (parameter.type == OD_PARAM_TENSORS || parameter.type == OD_PARAM_OPERANDS ||
        parameter.type == OD_PARAM_COO_LIST) {
      const std::span<od_value> items = arena.make(items_of(arg).size());
      std::ranges::transform(items_of(arg), items.begin(), operand);
      arg = to_value(items);
    } else if (parameter.takes_tensors() || parameter.takes_sparse()) {
      arg = operand(arg);
    }
  }
  if (const Parameter* deciding = deciding_parameter(op)) {
    args[deciding - op.args.data()] = to_value(dtype);
  }
  return args;
}

}  // namespace opdock
