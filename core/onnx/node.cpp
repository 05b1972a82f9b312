#include "core/onnx/node.hpp"

#include "core/onnx/proto.hpp"
#include "core/onnx/weights.hpp"

namespace opdock::onnx {
namespace {

std::string_view attribute_name(const onnx_AttributeProto* attribute) {
  return view(onnx_AttributeProto_name(attribute));
}

}  // namespace

Node::Node(const onnx_NodeProto* proto, int64_t opset, std::vector<Tensor> inputs,
           std::vector<bool> wanted, Weights& weights)
    : op_type_(view(onnx_NodeProto_op_type(proto))),
      opset_(opset),
      inputs_(std::move(inputs)),
      wanted_(std::move(wanted)),
      outputs_(wanted_.size()),
      weights_(&weights) {
  require(!outputs_.empty(), "it has no output");
  std::ranges::copy(items(onnx_NodeProto_attribute, proto), std::back_inserter(attributes_));
  unread_ = attributes_;
}

const Tensor& Node::input(size_t index) {
  require(static_cast<bool>(optional_input(index)), "input ", index, " is missing");
  return inputs_[index];
}

Tensor Node::optional_input(size_t index) {
  inputs_read_ = std::max(inputs_read_, index + 1);
  return index < inputs_.size() ? inputs_[index] : Tensor();
}

const std::vector<Tensor>& Node::inputs() {
  for (size_t index = 0; index < std::max<size_t>(inputs_.size(), 1); ++index) {
    input(index);
  }
  return inputs_;
}

bool Node::has(std::string_view name) const {
  return std::ranges::count(attributes_, name, attribute_name) > 0;
}

int Node::type_of(std::string_view name) const {
  return onnx_AttributeProto_type(*std::ranges::find(attributes_, name, attribute_name));
}

void Node::skip(std::string_view name) {
  std::erase_if(unread_, [&](const auto* attribute) { return attribute_name(attribute) == name; });
}

const onnx_AttributeProto* Node::take(std::string_view name, int type) {
  const auto found = std::ranges::find(attributes_, name, attribute_name);
  require(found != attributes_.end(), "attribute ", name, " is missing");
  require(std::ranges::count(attributes_, name, attribute_name) == 1, "attribute ", name,
          " is given twice");
  require(onnx_AttributeProto_type(*found) == type, "attribute ", name, " has the wrong type");
  skip(name);
  return *found;
}

int64_t Node::integer(std::string_view name, std::optional<int64_t> fallback) {
  return fallback && !has(name) ? *fallback
                                : onnx_AttributeProto_i(take(name, onnx_AttributeProto_INT));
}

double Node::real(std::string_view name, std::optional<float> fallback) {
  return fallback && !has(name) ? *fallback
                                : onnx_AttributeProto_f(take(name, onnx_AttributeProto_FLOAT));
}

std::string_view Node::string(std::string_view name, std::string_view fallback) {
  return has(name) ? view(onnx_AttributeProto_s(take(name, onnx_AttributeProto_STRING))) : fallback;
}

std::span<const int64_t> Node::integers(std::string_view name) {
  return items(onnx_AttributeProto_ints, take(name, onnx_AttributeProto_INTS));
}

std::span<const float> Node::reals(std::string_view name) {
  return items(onnx_AttributeProto_floats, take(name, onnx_AttributeProto_FLOATS));
}

std::vector<std::string_view> Node::strings(std::string_view name) {
  const auto given = items(onnx_AttributeProto_strings, take(name, onnx_AttributeProto_STRINGS));
  std::vector<std::string_view> strings(given.size());
  std::ranges::transform(given, strings.begin(), view);
  return strings;
}

Tensor Node::tensor(std::string_view name) {
  const onnx_TensorProto* proto = onnx_AttributeProto_t(take(name, onnx_AttributeProto_TENSOR));
  require(proto != nullptr, "attribute ", name, " holds no tensor");
  return weights_->read(proto);
}

std::vector<Tensor> Node::finish() {
  if (!unread_.empty()) {
    refuse("attribute ", attribute_name(unread_.front()));
  }
  for (size_t index = inputs_read_; index < inputs_.size(); ++index) {
    require(!inputs_[index], "it has ", inputs_.size(), " inputs, and takes at most ",
            inputs_read_);
  }
  for (size_t index = 0; index < outputs_.size(); ++index) {
    if (wants(index) && !outputs_[index]) {
      refuse("output ", index);
    }
  }
  return std::move(outputs_);
}

}  // namespace opdock::onnx
