// Walks a model's graph, and records each node through its lowering.
#include "core/onnx/importer.hpp"

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/onnx/lowerings/lowering.hpp"
#include "core/onnx/proto.hpp"
#include "core/onnx/weights.hpp"
#include "opdock/onnx.h"

namespace opdock::onnx {
namespace {

bool is_standard(std::string_view domain) { return domain.empty() || domain == "ai.onnx"; }

/// Zero if the model does not use the standard ops.
int64_t standard_opset(const onnx_ModelProto* model) {
  const auto imports = items(onnx_ModelProto_opset_import, model);
  require(!imports.empty(), "the model names no opset: it may be truncated");
  for (const auto* entry : imports) {
    if (is_standard(view(onnx_OperatorSetIdProto_domain(entry)))) {
      return onnx_OperatorSetIdProto_version(entry);
    }
  }
  return 0;
}

/// Null if no opset of the op is supported. Otherwise the entry for `opset`, or the first one.
const Lowering* find_lowering(std::string_view op, int64_t opset) {
  const Lowering* best = nullptr;
  for (const auto family :
       {elementwise_lowerings(), layer_lowerings(), movement_lowerings(), quantization_lowerings(),
        reduction_lowerings(), resampling_lowerings(), sequence_model_lowerings()}) {
    for (const Lowering& lowering : family) {
      if (lowering.op == op && (best == nullptr || lowering.since <= opset)) {
        best = &lowering;
      }
    }
  }
  return best;
}

std::optional<Dims> declared_sizes(const onnx_TypeProto_Tensor* type) {
  const onnx_TensorShapeProto* shape = onnx_TypeProto_Tensor_shape(type);
  if (shape == nullptr) {
    return std::nullopt;
  }
  Dims sizes;
  for (const auto* axis : items(onnx_TensorShapeProto_dim, shape)) {
    // Some exporters write -1 for a dynamic axis.
    const int64_t size = onnx_TensorShapeProto_Dimension_dim_value(axis);
    sizes.push_back(onnx_TensorShapeProto_Dimension_has_dim_value(axis) && size >= 0 ? size
                                                                                     : kUnknown);
  }
  return sizes;
}

class Importer {
 public:
  Importer(Context scope, const onnx_ModelProto* model, Weights weights, std::vector<Part>* parts)
      : scope_(scope),
        graph_(onnx_ModelProto_graph(model)),
        opset_(standard_opset(model)),
        weights_(std::move(weights)),
        parts_(parts) {
    if (opset_ > OD_ONNX_NEWEST_OPSET) {
      fail(OD_UNSUPPORTED, "the model uses opset ", opset_,
           ", and the newest that opdock knows is ", OD_ONNX_NEWEST_OPSET);
    }
  }

  void record() {
    note_uses();
    if (!items(onnx_GraphProto_sparse_initializer, graph_).empty()) {
      refusals_.insert("sparse initializers");
      note_refusal("initializer", "", "sparse initializers are not supported");
    }
    for (const auto* proto : items(onnx_GraphProto_initializer, graph_)) {
      const std::string_view name = view(onnx_TensorProto_name(proto));
      attempt("initializer", name, [&] { define(name, weights_.read(proto)); });
    }
    // An input that has an initializer is a weight.
    const auto weights = values_;
    for (const auto* input : items(onnx_GraphProto_input, graph_)) {
      if (const std::string_view name = view(onnx_ValueInfoProto_name(input));
          !weights.contains(name)) {
        attempt("input", name, [&] { add_input(name, onnx_ValueInfoProto_type(input)); });
      }
    }
    for (const auto* node : items(onnx_GraphProto_node, graph_)) {
      add_node(node);
    }
    if (parts_ == nullptr) {
      report_refusals();
    }
    for (const auto* output : items(onnx_GraphProto_output, graph_)) {
      const std::string name(view(onnx_ValueInfoProto_name(output)));
      attempt("output", name,
              [&] { check(api().graph_output(scope_.get(), name.c_str(), value(name).get())); });
    }
  }

 private:
  using Infos = std::span<const onnx_ValueInfoProto* const>;

  /// Runs `step`, and keeps a refusal for later. Once there is one, other errors may be its echoes.
  template <class Step>
  void attempt(std::string_view kind, std::string_view name, Step step) {
    try {
      step();
    } catch (const Error& error) {
      if (error.code() == OD_UNSUPPORTED) {
        refusals_.insert(text(kind, " with ", error.what()));
        note_refusal(kind, name, text("it is not supported with ", error.what()));
      } else if (refusals_.empty()) {
        fail(error.code(), kind, " \"", name, "\": ", error.what());
      } else {
        note_refusal(kind, name, text("it fails after what is not supported: ", error.what()));
      }
    }
  }

  void note_refusal(std::string_view kind, std::string_view name, std::string reason) {
    if (parts_ != nullptr) {
      parts_->push_back({std::string(name), std::string(kind), std::move(reason)});
    }
  }

  /// What a refused node reads would be needed if it ran, so it is checked too.
  void keep_inputs(const onnx_NodeProto* proto) {
    for (const upb_StringView name : items(onnx_NodeProto_input, proto)) {
      if (const auto found = values_.find(view(name)); found != values_.end()) {
        // No name in a model could be relied on to be free, and none starts with a control byte.
        const std::string output = text('\1', kept_count_++);
        check(api().graph_output(scope_.get(), output.c_str(), found->second.get()));
      }
    }
  }

  void report_refusals() const {
    std::string list;
    for (const std::string& refusal : refusals_) {
      list += (list.empty() ? "" : "; ") + refusal;
    }
    if (!list.empty()) {
      fail(OD_UNSUPPORTED, "the model needs what opdock does not support: ", list);
    }
  }

  void note_uses() {
    for (const auto* node : items(onnx_GraphProto_node, graph_)) {
      for (const upb_StringView name : items(onnx_NodeProto_input, node)) {
        used_.insert(view(name));
      }
    }
    for (const auto* output : items(onnx_GraphProto_output, graph_)) {
      used_.insert(view(onnx_ValueInfoProto_name(output)));
    }
    used_.erase("");
    for (const auto field : {onnx_GraphProto_value_info, onnx_GraphProto_output}) {
      for (const auto* info : parts_ != nullptr ? items(field, graph_) : Infos()) {
        const onnx_TypeProto* type = onnx_ValueInfoProto_type(info);
        const auto* tensor = type != nullptr ? onnx_TypeProto_tensor_type(type) : nullptr;
        if (tensor != nullptr && onnx_TypeProto_Tensor_elem_type(tensor) != 0) {
          stated_types_[view(onnx_ValueInfoProto_name(info))] = type;
        }
      }
    }
  }

  void define(std::string_view name, Tensor tensor) {
    require(!values_.contains(name), "\"", name, "\" is defined twice");
    values_[name] = std::move(tensor);
  }

  Tensor new_input(const std::string& name, DType dtype, const std::optional<Dims>& sizes) const {
    return Tensor::made_by(api().graph_input, scope_.get(), name.c_str(), dtype,
                           sizes ? sizes->data() : nullptr,
                           sizes ? sizes->size() : OD_UNKNOWN_RANK);
  }

  const Tensor& value(std::string_view name) {
    // A stand-in for what a refused node computes, so that the nodes after it are checked too.
    if (!refusals_.empty() && !values_.contains(name) && stated_types_.contains(name)) {
      add_input(name, stated_types_[name]);
    } else if (!refusals_.empty() && !values_.contains(name)) {
      // An input must have a dtype, but nothing is known of what this op makes of an unknown rank.
      define(name, ops::onnx_reverse_axes(new_input(std::string(name), float32, {})));
    }
    const auto found = values_.find(name);
    require(found != values_.end(), "no input, initializer or earlier node gives \"", name, "\"");
    return found->second;
  }

  void add_input(std::string_view name, const onnx_TypeProto* type) {
    require(type != nullptr, "it has no type");
    const onnx_TypeProto_Tensor* tensor = onnx_TypeProto_tensor_type(type);
    if (tensor == nullptr) {
      refuse("a sequence, map, optional or sparse type");
    }
    define(name, new_input(std::string(name), to_dtype(onnx_TypeProto_Tensor_elem_type(tensor)),
                           declared_sizes(tensor)));
  }

  void add_node(const onnx_NodeProto* proto) {
    const std::string_view op = view(onnx_NodeProto_op_type(proto));
    const std::string_view domain = view(onnx_NodeProto_domain(proto));
    const std::string type = is_standard(domain) ? std::string(op) : text(domain, ".", op);
    const auto outputs = items(onnx_NodeProto_output, proto);
    std::string_view name = view(onnx_NodeProto_name(proto));
    name = name.empty() && !outputs.empty() ? view(outputs.front()) : name;
    const size_t position = parts_ != nullptr ? parts_->size() : 0;
    const std::string label =
        parts_ != nullptr ? std::to_string(position) : std::string(name.empty() ? op : name);
    if (const Lowering* lowering =
            is_standard(domain) ? find_lowering(op, opset_) : custom_lowering(scope_, op)) {
      attempt(type, name, [&] {
        if (opset_ < lowering->since) {
          refuse("opset ", opset_);
        }
        const Using node_scope(scope_.scope(label, OD_SCOPE_NODE));
        lower(*lowering, proto);
      });
    } else {
      refusals_.insert(type);
      note_refusal(type, name, "the importer does not know this op");
    }
    if (parts_ != nullptr && parts_->size() == position) {
      parts_->push_back({std::string(name), type});
    } else if (parts_ != nullptr) {
      keep_inputs(proto);
    }
  }

  void lower(const Lowering& lowering, const onnx_NodeProto* proto) {
    std::vector<Tensor> inputs;
    for (const upb_StringView name : items(onnx_NodeProto_input, proto)) {
      inputs.push_back(name.size == 0 ? Tensor() : value(view(name)));
    }
    const auto names = items(onnx_NodeProto_output, proto);
    std::vector<bool> wanted;
    for (const upb_StringView name : names) {
      wanted.push_back(used_.contains(view(name)));
    }
    Node node(proto, opset_, std::move(inputs), wanted, weights_);
    node.set_output(0, lowering.lower(node));
    std::vector<Tensor> outputs = node.finish();
    for (size_t index = 0; index < names.size(); ++index) {
      if (wanted[index]) {
        define(view(names[index]), std::move(outputs[index]));
      }
    }
  }

  Context scope_;
  const onnx_GraphProto* graph_;
  int64_t opset_;
  Weights weights_;
  std::unordered_map<std::string_view, Tensor> values_;
  std::unordered_set<std::string_view> used_;
  std::set<std::string> refusals_;
  // Only for a check.
  std::vector<Part>* parts_;
  std::unordered_map<std::string_view, const onnx_TypeProto*> stated_types_;
  size_t kept_count_ = 0;
};

}  // namespace

void import_model(Context scope, std::string_view bytes, const std::filesystem::path& path,
                  std::vector<Part>* parts) {
  require(scope.get() != nullptr && scope.get()->scope != nullptr,
          "the context is not a graph's scope");
  const std::string subject = path.empty() ? "the data" : path.string();
  require(!bytes.empty(), subject, " is empty");
  require(!bytes.starts_with("version https://git-lfs"), subject,
          " is a Git LFS pointer, not the model: fetch it with `git lfs pull`");
  require(bytes.size() <= INT32_MAX, subject, " is over 2 GiB: save its weights as external data");
  const std::unique_ptr<upb_Arena, void (*)(upb_Arena*)> arena(upb_Arena_New(), upb_Arena_Free);
  if (!arena) {
    throw std::bad_alloc();
  }
  const onnx_ModelProto* model = onnx_ModelProto_parse_ex(
      bytes.data(), bytes.size(), nullptr, kUpb_DecodeOption_AliasString, arena.get());
  require(model != nullptr && onnx_ModelProto_has_graph(model), subject,
          " is not an ONNX model, or is truncated");
  Importer(scope, model, Weights(scope.device("cpu"), path), parts).record();
}

}  // namespace opdock::onnx

od_status od_onnx_import_file(const od_context* scope, const char* path) {
  return opdock::guarded([&] {
    opdock::require(path != nullptr, "the path is null");
    opdock::onnx::import_model(scope, opdock::onnx::map_file(path).view, path);
  });
}

od_status od_onnx_import_bytes(const od_context* scope, const void* bytes, size_t size) {
  return opdock::guarded(
      [&] { opdock::onnx::import_model(scope, {static_cast<const char*>(bytes), size}, {}); });
}
