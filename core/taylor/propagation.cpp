#include "core/taylor/propagation.hpp"

#include "core/dispatch/arguments.hpp"
#include "core/dispatch/call.hpp"
#include "core/dispatch/definitions.hpp"
#include "core/graph/rewrites.hpp"
#include "core/taylor/rules.hpp"
#include "core/tensor/exchange.hpp"
#include "registry/catalog.hpp"

namespace opdock::core::taylor {
namespace {

/// Makes each call on the values, and keeps the derivatives of what varies beside them. Composites
/// run in it, so only what they are made of needs a rule.
class JetScope final : public Scope {
 public:
  JetScope(const od_context& outer, int order) : outer_(outer), inner_(outer), order_(order) {
    inner_.scope = this;
  }

  od_tensor* add(Jet jet) {
    od_tensor* value = jet.front().get();
    return jets_.try_emplace(value, std::move(jet)).first->second.front().get();
  }

  Jet jet_of(od_tensor* value) const {
    const auto found = jets_.find(value);
    Jet jet = found == jets_.end() ? Jet{Tensor::retain(value)} : found->second;
    jet.resize(order_ + 1);
    return jet;
  }

  bool varies(Values values) const {
    bool found = false;
    for_each_tensor(values, [&](od_tensor* value) {
      found = found || std::ranges::count_if(jet_of(value), [](auto& it) { return bool(it); }) > 1;
    });
    return found;
  }

  Tensor call(std::string_view op, Values args) {
    return call_for_tensor(inner_, builtin(op), args);
  }

  void record(const Schema& called, Values given, od_value* results) override {
    const Schema& op = *called.meaning;
    const Using outside(&outer_);
    if (!varies(given) || op.rule == "stop_gradient") {
      call_without_writing(outer_, called, given, results);
      return;
    }
    ValueArena arena;
    const std::span<od_value> args = check_arguments(called, given, arena, Knowledge::complete);
    Results made(op);
    if (op.kind == OD_KIND_COMPOSITE) {
      promote_operands(op, args, arena, [&](od_tensor* operand, DType dtype) {
        return add(jet_of(call("cast", std::array{to_value(operand), to_value(dtype)}).get()));
      });
      run_definition(inner_, op, args, made);
    } else {
      call_without_writing(outer_, op, args, made.data());
      if (has_inexact(made.values())) {
        add(differentiate({op, args, made.values(), order_,
                           [this](od_tensor* operand) { return jet_of(operand); }}));
      }
    }
    made.move_to_empty(results);
  }

 private:
  static bool has_inexact(Values results) {
    bool found = false;
    for_each_tensor(results, [&](TensorView result) {
      found = found || is_floating(result.dtype()) || is_complex(result.dtype());
    });
    return found;
  }

  const od_context& outer_;
  od_context inner_;
  int order_;
  std::unordered_map<const od_tensor*, Jet> jets_;
};

class Replay {
 public:
  Replay(const od_context& context, const Recording& function, std::vector<Jet> inputs)
      : context_(context), order_(static_cast<int>(inputs.front().size()) - 1) {
    graph_.nodes = function.graph().nodes;
    const std::span<od_value> results = graph_.arena.make(function.outputs().size());
    std::ranges::transform(function.outputs(), results.begin(), [](const od_port& port) {
      return to_value(const_cast<od_tensor*>(port.type));
    });
    graph_.results = results;
    remove_unused(graph_);
    for (size_t index = 0; index < inputs.size(); ++index) {
      values_[function.graph().inputs[index]] = std::move(inputs[index]);
    }
  }

  std::vector<Jet> run() && {
    Uses uses(graph_);
    for (const Node& node : graph_.nodes) {
      run(node);
      uses.add(node.args, -1);
      for_each_tensor(node.args, [&](const od_tensor* value) {
        if (uses.count(value) == 0) {
          values_.erase(value);
        }
      });
    }
    std::vector<Jet> outputs;
    for_each_tensor(graph_.results, [&](od_tensor* value) { outputs.push_back(jet_of(value)); });
    return outputs;
  }

 private:
  Jet jet_of(od_tensor* value) const {
    if (TensorView(value).is_symbolic()) {
      return values_.at(value);
    }
    // A graph keeps its constants on the CPU.
    const bool moves = context_.scope == nullptr && TensorView(value).is_constant();
    Jet jet{moves ? to_device(context_, value) : Tensor::retain(value)};
    jet.resize(order_ + 1);
    return jet;
  }

  void run(const Node& node) {
    JetScope scope(context_, order_);
    ValueArena arena;
    const std::span<od_value> args = arena.replace_tensors(
        node.args, [&](od_tensor* value) { return scope.add(jet_of(value)); });
    Results results(*node.op);
    if (node.stores) {
      require(!scope.varies(args), "fn stores a value that depends on primals in a Parameter");
      call(context_, *node.op, args, results.data());
    } else {
      // In a graph, the write would reach the caller's own tensor.
      const auto written = written_parameter(*node.op, args);
      const Tensor copy = written ? scope.call("copy", args.subspan(*written, 1)) : Tensor();
      if (written) {
        args[*written] = to_value(copy);
      }
      naming_errors(node.op->name, [&] { scope.record(*node.op, args, results.data()); });
    }
    bind_results(node, results.values(), arena,
                 [&](od_tensor* value, od_tensor* made) { values_[value] = scope.jet_of(made); });
  }

  const od_context& context_;
  int order_;
  Graph graph_;  // The nodes that are needed. The recording keeps what they point to.
  std::unordered_map<const od_tensor*, Jet> values_;
};

}  // namespace

std::vector<Jet> propagate(const od_context& context, const Recording& function,
                           std::vector<Jet> inputs) {
  return Replay(context, function, std::move(inputs)).run();
}

}  // namespace opdock::core::taylor
