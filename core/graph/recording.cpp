#include "core/graph/recording.hpp"

#include <algorithm>

#include "core/dispatch/arguments.hpp"
#include "core/dispatch/call.hpp"
#include "core/dispatch/results.hpp"
#include "core/graph/lowering.hpp"
#include "core/graph/rewrites.hpp"
#include "core/tensor/exchange.hpp"

namespace opdock::core {
namespace {

std::atomic<uint64_t> next_id = 1;

std::string joined(const std::string& path, std::string_view name) {
  return text(path, path.empty() ? "" : "/", name);
}

void require_new_name(std::unordered_set<std::string>& names, std::string_view name,
                      std::string_view what) {
  require(names.emplace(name).second, "the graph already has an ", what, " called \"", name, "\"");
}

bool is_parameter(const od_tensor* tensor) { return (tensor->flags & OD_TENSOR_PARAMETER) != 0; }

bool has_known_type(TensorView tensor) {
  return is_valid(tensor.dtype()) && tensor.rank() != OD_UNKNOWN_RANK &&
         !tensor.sizes().contains(kUnknown);
}

}  // namespace

NamedScope::NamedScope(Recording& recording, const od_context& outer, std::string path,
                       od_scope_kind kind)
    : recording_(&recording), context_(outer), path_(std::move(path)), kind_(kind) {
  context_.scope = this;
}

NamedScope& NamedScope::of(const od_context& context) {
  auto* scope = dynamic_cast<NamedScope*>(Scope::of(context));
  require(scope != nullptr, "the context is not a scope of a graph");
  return *scope;
}

void NamedScope::record(const Schema& op, Values args, od_value* results) {
  recording().record(*this, op, args, results);
}

Recording& NamedScope::recording() const {
  require(recording_ != nullptr, "the tensor's graph has been released");
  return *recording_;
}

const od_context& NamedScope::nest(std::string_view name, od_scope_kind kind) {
  return recording()
      .scopes_.emplace_back(recording(), context_, joined(path_, name), kind)
      .context();
}

Recording::Recording(const od_context& context)
    : id_(next_id++),
      root_(std::make_shared<NamedScope>(*this, Device::of(context).context(), "",
                                         OD_SCOPE_NESTED)) {}

Recording::~Recording() { root_->recording_ = nullptr; }

void Recording::copy_needed_nodes(Graph& graph) const {
  graph.nodes = graph_.nodes;
  const std::span<od_value> results = graph.arena.make(outputs_.size());
  std::ranges::transform(outputs_, results.begin(), [](const od_port& port) {
    return to_value(const_cast<od_tensor*>(port.type));
  });
  graph.results = results;
  remove_unused(graph);
}

Tensor Recording::add_input(std::string_view name, const TensorType& type) {
  require_new_name(input_names_, name, "input");
  od_tensor* input = graph_.inputs.emplace_back(new_value(type, nullptr, name));
  inputs_.push_back({graph_.arena.string(name).as.string, input});
  return Tensor::retain(input);
}

void Recording::add_output(std::string_view name, od_tensor* tensor) {
  const od_tensor* value = capture(tensor);
  require_new_name(output_names_, name, "output");
  outputs_.push_back({graph_.arena.string(name).as.string, value});
}

void Recording::record(const NamedScope& scope, const Schema& op, Values args, od_value* results) {
  Runtime::of(root()).log().give_notices(op, args, false);
  const size_t nodes_before = graph_.nodes.size();
  try {
    const Values made = add_node(scope, op, args);
    const std::span<od_value> returned = graph_.arena.copy(made);
    if (const auto written = written_parameter(op, args)) {
      od_tensor* target = args[*written].as.tensor;
      write(scope, target, made[0].as.tensor);
      // As in an eager call, a later write to the result reaches the target. A parameter is not
      // given back, since calls on it alone would run at once.
      if (is_parameter(target)) {
        views_.insert(made[0].as.tensor);
      } else {
        returned[0] = to_value(target);
      }
    } else if (op.meaning->kind == OD_KIND_VIEW) {
      views_.insert(made[0].as.tensor);
    }
    Results exported(op);
    export_values(returned, exported.data());
    for (size_t index = 0; index < made.size(); ++index) {
      if (is_tensor(results[index])) {
        require(is_tensor(made[index]), "result ", index,
                " is not a tensor, so it cannot be written into one");
        write(scope, results[index].as.tensor, made[index].as.tensor);
      }
    }
    exported.move_to_empty(results);
  } catch (const Error&) {
    graph_.nodes.resize(nodes_before);
    throw;
  }
}

Values Recording::add_node(const NamedScope& scope, const Schema& op, Values args) {
  const Values captured =
      graph_.arena.replace_tensors(args, [this](od_tensor* tensor) { return capture(tensor); });
  Graph scratch;
  const Values inferred = infer_call(Runtime::of(root()), op, captured, scratch);
  const std::string_view name =
      unique_name(scope.kind_ == OD_SCOPE_NODE ? scope.path_ : joined(scope.path_, op.name));
  const Values results = graph_.arena.replace_tensors(
      inferred, [&](od_tensor* tensor) { return new_value(type_of(tensor), &op, name); });
  // Every node of a scope that stands for one node is shown under that one name.
  graph_.nodes.push_back({&op,
                          captured,
                          results,
                          {scope.kind_ == OD_SCOPE_NODE ? std::string_view(scope.path_) : name}});
  return results;
}

void Recording::write(const NamedScope& scope, od_tensor* target, od_tensor* value) {
  check_target(*target, *value);
  if (is_parameter(target)) {
    add_node(scope, builtin("assign"), std::array{to_value(target), to_value(value)});
    graph_.nodes.back().stores = true;
  } else {
    require(Handle::of(target).symbol() != nullptr,
            "a graph writes only to its own values and to parameters");
    require(!views_.contains(target),
            "a graph's values never change, so a write to this view would not reach the tensor "
            "that it is a view of");
    od_tensor* fitted = fitted_to(scope, target, value);
    rewritten_[target] = fitted;
  }
}

/// `value` with the dtype of `target`. What is not known of them yet is settled when the graph
/// runs.
od_tensor* Recording::fitted_to(const NamedScope& scope, od_tensor* target, od_tensor* value) {
  capture(target);
  if (has_known_type(target) && has_known_type(value) && target->dtype == value->dtype) {
    return value;
  }
  od_tensor* fitted = new_value(type_of(target), nullptr, "");
  add_node(scope, builtin("assign"), std::array{to_value(target), to_value(value)});
  graph_.nodes.back().results = graph_.arena.copy(std::array{to_value(fitted)});
  return fitted;
}

od_tensor* Recording::capture(od_tensor* tensor) {
  require_handle(tensor);
  if (TensorView(tensor).is_symbolic()) {
    const Symbol* symbol = Handle::of(tensor).symbol();
    require(symbol != nullptr && symbol->root.get() == &root(),
            "an operand is a symbolic tensor from outside this graph");
    const auto found = rewritten_.find(tensor);
    return found == rewritten_.end() ? tensor : found->second;
  }
  if (is_parameter(tensor)) {
    return graph_.keep(Tensor::retain(tensor));
  }
  // Constants are kept on the CPU, where they are folded. Any other tensor may change later, and
  // the graph keeps the value that it has now.
  const od_context& cpu = Runtime::of(root()).cpu().context();
  Tensor value = to_device(cpu, tensor);
  if (value.get() == tensor && !value.view().is_constant()) {
    value = call_for_tensor(cpu, builtin("copy"), std::array{to_value(tensor)});
  }
  return graph_.keep(value.view().is_constant() ? value
                                                : with_flags(value.get(), OD_TENSOR_CONSTANT));
}

od_tensor* Recording::new_value(const TensorType& type, const Schema* op, std::string_view name) {
  auto symbol = std::make_unique<Symbol>(Symbol{{root_, &root()}, op, std::string(name)});
  return graph_.keep(new_placeholder(Device::of(root()), type, std::move(symbol)));
}

std::string_view Recording::unique_name(const std::string& wanted) {
  auto entry = name_uses_.try_emplace(wanted, 0);
  int& uses = entry.first->second;
  while (!entry.second) {
    entry = name_uses_.try_emplace(wanted + "_" + std::to_string(++uses), 0);
  }
  return entry.first->first;
}

}  // namespace opdock::core
