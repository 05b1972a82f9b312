// The examples of docs/cpp.md, as a program.
#include <iostream>
#include <opdock/opdock.hpp>

using namespace opdock;

namespace {

void print(const Tensor& tensor) {
  std::cout << tensor.sizes();
  for (const float value : tensor.to_vector<float>()) {
    std::cout << ' ' << value;
  }
  std::cout << '\n';
}

}  // namespace

int main() {
  const Runtime runtime({.thread_count = 1, .disabled_plugins = {"onednn"}});
  const Using in_runtime(runtime.context());

  const Tensor x = Tensor::from({1.0F, -2.0F, 3.0F, 4.0F}, {2, 2});
  print(ops::matmul(ops::relu(x), ops::ones({2, 1})) + 0.5);

  const Tensor weight = ops::zeros(2);
  const Graph graph;
  const Tensor rows = graph.input("rows", float32, {kUnknown, 2});
  {
    const Using scope(graph.scope("head"));
    graph.output("y", ops::softmax(rows * weight) + ops::ones(ops::shape(rows)));
  }
  const Model model(graph);
  print(model.run({x})[0]);

  const od_how how = query::support({Op("ones").get()}, {"cpu"}, {float16}).front().how;
  return how == OD_HOW_COMPOSED ? 0 : 1;
}
