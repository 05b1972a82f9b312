#pragma once

#include <numeric>
#include <string>
#include <vector>

#include "opdock/opdock.hpp"
#include "tests/support/errors.hpp"

namespace opdock::test {

/// A runtime with some of the test plugins, in use while it lives, which keeps its warnings.
class TestRuntime {
 public:
  explicit TestRuntime(const std::vector<std::string>& plugins = {}, RuntimeOptions options = {})
      : runtime_(complete(plugins, std::move(options))), using_(runtime_.context()) {}

  Context context() const { return runtime_.context(); }

  std::vector<std::string> warnings;

 private:
  RuntimeOptions complete(const std::vector<std::string>& plugins, RuntimeOptions options) {
    for (const std::string& name : plugins) {
      options.plugin_paths.push_back(OPDOCK_TEST_PLUGINS "/" + name + ".so");
    }
    // It is optional, so no expected choice here may depend on it.
    options.disabled_plugins.emplace_back("onednn");
    options.logger = {this, [](void* self, od_log_kind /*kind*/, const char* message) {
                        static_cast<TestRuntime*>(self)->warnings.emplace_back(message);
                      }};
    return options;
  }

  Runtime runtime_;
  Using using_;
};

inline std::vector<float> floats(const Tensor& tensor) { return tensor.to_vector<float>(); }

/// 0, 1, 2 and so on, as float32.
inline Tensor counting(const Dims& sizes) {
  std::vector<float> values(product(sizes));
  std::iota(values.begin(), values.end(), 0.0F);
  return Tensor::from(values, sizes);
}

/// A line for each candidate, such as "+relu vendor: it is the first that takes the call".
template <class... Arguments>
std::vector<std::string> explain(const std::string& op, const Arguments&... arguments) {
  const std::array<od_value, sizeof...(Arguments)> args{to_value(arguments)...};
  std::vector<std::string> lines;
  const auto visit = [](void* user, const od_candidate* each) {
    static_cast<std::vector<std::string>*>(user)->push_back(
        text(each->chosen != 0 ? '+' : '-', each->op, " ", each->plugin, ": ", each->reason));
  };
  check(api().explain(Context::current().get(), Op(op).get(), args.data(), args.size(), visit,
                      &lines));
  return lines;
}

/// Each step of a run, such as "matmul+add cpu".
inline std::vector<std::string> steps(const Model& model, std::initializer_list<Tensor> inputs) {
  std::vector<std::string> lines;
  model.run(inputs,
            [&](const od_step_timing& step) { lines.push_back(text(step.op, " ", step.plugin)); });
  return lines;
}

/// The model of a function of one float32 input.
template <class Function>
Model model_of(const Dims& sizes, const Function& function, const std::string& device = "cpu") {
  const Graph graph;
  const Using scope(graph.root());
  graph.output("y", function(graph.input("x", float32, sizes)));
  return {graph, graph.root().device(device)};
}

}  // namespace opdock::test
