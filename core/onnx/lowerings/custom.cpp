// A node outside the standard domain, as a call of the plugin's own op of that name.
#include <list>

#include "core/onnx/lowerings/lowering.hpp"
#include "core/onnx/proto.hpp"
#include "core/onnx/weights.hpp"

namespace opdock::onnx {
namespace {

/// The node's inputs go to the tensor parameters in order, and its attributes to the rest by name.
class CustomArguments {
 public:
  CustomArguments(Node& node, const od_op& op) : node_(node) {
    for (const od_parameter* parameter : std::span(op.parameters, op.parameter_count)) {
      values_.push_back(argument_for(*parameter));
    }
  }

  std::span<const od_value> values() const { return values_; }

 private:
  od_value argument_for(const od_parameter& parameter) {
    if (node_.has(parameter.name)) {
      return attribute(parameter);
    }
    if (parameter.type == OD_PARAM_TENSORS || parameter.type == OD_PARAM_OPERANDS) {
      std::vector<od_value>& items = lists_.emplace_back();
      while (const Tensor input = node_.optional_input(next_input_++)) {
        items.push_back(to_value(input));
      }
      return to_value(items);
    }
    // An input may also give integers that have no attribute, such as a shape that is computed.
    const bool takes_integers = parameter.type >= OD_PARAM_INT && parameter.type <= OD_PARAM_SHAPE;
    const bool takes_input = parameter.type <= OD_PARAM_OPERAND ||
                             (takes_integers && (parameter.flags & OD_PARAMETER_REQUIRED) != 0);
    const Tensor input = takes_input ? node_.optional_input(next_input_++) : Tensor();
    return input ? to_value(input) : kDefault;
  }

  od_value attribute(const od_parameter& parameter) {
    const std::string_view name = parameter.name;
    switch (node_.type_of(name)) {
      case onnx_AttributeProto_INT:
        if (parameter.type == OD_PARAM_DTYPE) {
          return to_value(to_dtype(node_.integer(name)));
        }
        return parameter.type == OD_PARAM_BOOL ? to_value(node_.flag(name, false))
                                               : to_value(node_.integer(name));
      case onnx_AttributeProto_FLOAT:
        return to_value(node_.real(name));
      case onnx_AttributeProto_STRING:
        return to_value(node_.string(name, ""));
      case onnx_AttributeProto_INTS:
        return list_of(node_.integers(name));
      case onnx_AttributeProto_FLOATS:
        return list_of(node_.reals(name));
      case onnx_AttributeProto_TENSOR:
        return to_value(tensors_.emplace_back(node_.tensor(name)));
      default:
        refuse("attribute ", name);
    }
  }

  template <class T>
  od_value list_of(std::span<const T> numbers) {
    std::vector<od_value>& items = lists_.emplace_back(numbers.size());
    std::ranges::transform(numbers, items.begin(), [](T number) { return to_value(number); });
    return to_value(items);
  }

  Node& node_;
  size_t next_input_ = 0;
  std::list<std::vector<od_value>> lists_;
  std::vector<Tensor> tensors_;
  std::vector<od_value> values_;
};

bool exists(const od_context* context, const std::string& name) {
  const od_op* op = nullptr;
  api().error_release(api().find_op(context, name.c_str(), &op));
  return op != nullptr;
}

Tensor lower_custom(Node& node) {
  const Op op{std::string(node.op_type())};
  std::vector<Tensor> outputs;
  for (const Value& result : op.call(CustomArguments(node, *op.get()).values())) {
    const od_value& value = result.get();
    for (const od_value& item : value.tag == OD_TAG_LIST ? items_of(value) : std::span(&value, 1)) {
      outputs.push_back(Tensor::retain(is_tensor(item) ? item.as.tensor : nullptr));
    }
  }
  outputs.resize(node.output_count());
  for (size_t index = 1; index < outputs.size(); ++index) {
    node.set_output(index, outputs[index]);
  }
  return outputs.front();
}

}  // namespace

const Lowering* custom_lowering(Context context, std::string_view op) {
  static constexpr Lowering kCustom{"", 0, lower_custom};
  const std::string name(op);
  // A built-in op that happens to have the name may mean something else.
  return exists(context.get(), name) && !exists(nullptr, name) ? &kCustom : nullptr;
}

}  // namespace opdock::onnx
