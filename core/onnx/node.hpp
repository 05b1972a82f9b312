#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "opdock/tensor.hpp"

// NOLINTBEGIN(readability-identifier-naming): upb's names
struct onnx_AttributeProto;
struct onnx_NodeProto;
// NOLINTEND(readability-identifier-naming)

namespace opdock::onnx {

class Weights;

/// Says what it is about a node that opdock does not implement, as in "mode cubic".
template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(OD_UNSUPPORTED, parts...);
}

/// An ONNX node, as a lowering sees it. It notes what has been read, so that an input, attribute or
/// output that the lowering knows nothing of is refused and never ignored.
class Node {
 public:
  /// `wanted` says for each output whether anything uses it.
  Node(const onnx_NodeProto* proto, int64_t opset, std::vector<Tensor> inputs,
       std::vector<bool> wanted, Weights& weights);

  std::string_view op_type() const { return op_type_; }
  int64_t opset() const { return opset_; }

  const Tensor& input(size_t index);
  /// Null if it is absent.
  Tensor optional_input(size_t index);
  /// All of them, and at least one.
  const std::vector<Tensor>& inputs();

  /// Without a fallback, an attribute is required.
  int64_t integer(std::string_view name, std::optional<int64_t> fallback = {});
  bool flag(std::string_view name, bool fallback) { return integer(name, fallback ? 1 : 0) != 0; }
  double real(std::string_view name, std::optional<float> fallback = {});
  std::string_view string(std::string_view name, std::string_view fallback);
  std::span<const int64_t> integers(std::string_view name);
  std::span<const float> reals(std::string_view name);
  std::vector<std::string_view> strings(std::string_view name);
  Tensor tensor(std::string_view name);
  bool has(std::string_view name) const;
  /// ONNX's code for the type of an attribute that it has.
  int type_of(std::string_view name) const;
  /// For an attribute that cannot change the outputs that the lowering gives.
  void skip(std::string_view name);

  size_t output_count() const { return outputs_.size(); }
  bool wants(size_t index) const { return index < wanted_.size() && wanted_[index]; }
  /// It does nothing for an output that the node does not have.
  void set_output(size_t index, Tensor tensor) {
    if (index < outputs_.size()) {
      outputs_[index] = std::move(tensor);
    }
  }

  /// The outputs, once a lowering has run.
  std::vector<Tensor> finish();

 private:
  using Attributes = std::vector<const onnx_AttributeProto*>;

  const onnx_AttributeProto* take(std::string_view name, int type);

  std::string_view op_type_;
  int64_t opset_;
  std::vector<Tensor> inputs_;
  size_t inputs_read_ = 0;
  Attributes attributes_;
  Attributes unread_;
  std::vector<bool> wanted_;
  std::vector<Tensor> outputs_;
  Weights* weights_;
};

}  // namespace opdock::onnx
