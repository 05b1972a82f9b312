#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "opdock/arguments.hpp"

namespace opdock {

/// Records the op calls that are made on its tensors, or while `Using` one of its scopes.
class Graph {
 public:
  explicit Graph(Context context = Context::current()) {
    od_graph* graph = nullptr;
    check(api().graph_new(context.get(), &graph, &root_));
    graph_.reset(graph);
  }

  const od_graph* get() const { return graph_.get(); }
  Context root() const { return root_; }
  Context scope(const std::string& name) const { return root().scope(name); }

  /// A size may be kUnknown. Without `sizes`, the rank is unknown too.
  Tensor input(const std::string& name, DType dtype, const std::optional<Dims>& sizes) const {
    return Tensor::made_by(api().graph_input, root_, name.c_str(), dtype,
                           sizes ? sizes->data() : nullptr,
                           sizes ? sizes->size() : OD_UNKNOWN_RANK);
  }

  Tensor input(const std::string& name, DType dtype, std::initializer_list<int64_t> sizes) const {
    return input(name, dtype, std::optional(Dims(sizes)));
  }

  void output(const std::string& name, const Tensor& tensor) const {
    check(api().graph_output(root_, name.c_str(), tensor.get()));
  }

 private:
  struct Release {
    void operator()(od_graph* graph) const { api().graph_release(graph); }
  };

  std::unique_ptr<od_graph, Release> graph_;
  const od_context* root_ = nullptr;
};

/// A function as an argument: a graph, or the name of an op.
class Function : public Argument {
 public:
  Function(const Graph& graph) : Argument(to_value(graph.get())) {}
  Function(const char* op) : Argument(to_value(std::string_view(op))) {}
};

/// A prepared graph. It makes a plan for each new input shape, and runs from several threads at
/// once.
class Model {
 public:
  using Profiler = std::function<void(const od_step_timing&)>;

  /// Prepares `graph` for the device of the context that it was made with.
  explicit Model(const Graph& graph) : Model(graph, graph.root().device()) {}

  Model(const Graph& graph, Context device) : context_(device) {
    od_model* model = nullptr;
    check(api().prepare(device.get(), graph.get(), &model));
    model_.reset(model);
  }

  Context context() const { return context_; }
  std::span<const od_port> inputs() const { return ports(api().model_inputs); }
  std::span<const od_port> outputs() const { return ports(api().model_outputs); }

  /// `profiler` must not throw.
  std::vector<Tensor> run(std::span<const Tensor> inputs, Profiler profiler = {}) const {
    std::vector<od_tensor*> given(inputs.size());
    std::ranges::transform(inputs, given.begin(), &Tensor::get);
    std::vector<od_tensor*> made(outputs().size());
    std::vector<Tensor> results(made.size());
    const od_profiler raw{&profiler, [](void* user, const od_step_timing* timing) {
                            (*static_cast<Profiler*>(user))(*timing);
                          }};
    check(api().model_run(context_.on_current_stream().get(), model_.get(), given.data(),
                          given.size(), made.data(), profiler ? &raw : nullptr));
    std::ranges::transform(made, results.begin(), &Tensor::adopt);
    return results;
  }

  std::vector<Tensor> run(std::initializer_list<Tensor> inputs, Profiler profiler = {}) const {
    return run(std::span(inputs), std::move(profiler));
  }

 private:
  struct Release {
    void operator()(od_model* model) const { api().model_release(model); }
  };

  std::span<const od_port> ports(decltype(od_api::model_inputs) list) const {
    const od_port* ports = nullptr;
    const size_t count = list(model_.get(), &ports);
    return {ports, count};
  }

  Context context_;
  std::unique_ptr<od_model, Release> model_;
};

}  // namespace opdock
