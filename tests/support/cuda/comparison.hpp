// Compares calls on the simulated GPU with the cpu plugin's. The simulator runs no generated
// kernel, so a result can be right only if the stand-in of a library computed it.
#pragma once

#include <future>
#include <random>
#include <thread>

#include "tests/support/cuda/elements.hpp"
#include "tests/support/cuda/simulator.hpp"
#include "tests/support/runtimes.hpp"

namespace opdock::test {

/// A view to make. It is contiguous without strides, and `offset` counts elements.
struct Operand {
  Dims sizes;
  Dims strides{};
  int64_t offset = 0;
  bool has_nan = false;
};

using Tensors = std::vector<Tensor>;
using Function = std::function<Tensor(const Tensors&)>;

class OnSimulatedGpu : public testing::Test {
 protected:
  /// A test program has stand-ins for one library, and the other's plugin is disabled.
  explicit OnSimulatedGpu(const std::string& other)
      : runtime_({}, {.fallback = OD_FALLBACK_ERROR, .disabled_plugins = {other}}) {}

  /// The same view of the same small multiples of 1/4, on the CPU and on `device`.
  std::pair<Tensor, Tensor> make(const Operand& operand, DType dtype, Context device) {
    const Dims strides =
        operand.strides.empty() ? contiguous_strides(operand.sizes) : operand.strides;
    int64_t count = operand.offset + 1;
    for (int axis = 0; axis < strides.size(); ++axis) {
      count += (operand.sizes[axis] - 1) * std::max<int64_t>(strides[axis], 0);
    }
    const Tensor storage = Tensor::empty({count}, dtype);
    const auto draw = [&] { return static_cast<int>(random_() % 17 - 8) / 4.0; };
    for (int64_t index = 0; index < count; ++index) {
      const bool is_nan = operand.has_nan && index == operand.offset;
      store(dtype, storage.view().data(), index, {is_nan ? NAN : draw(), draw()});
    }
    const auto view_of = [&](const Tensor& whole) {
      storages_.push_back(whole);
      const od_buffer buffer{
          .struct_size = sizeof(od_buffer),
          .flags = 0,
          .dtype = dtype,
          .rank = operand.sizes.size(),
          .sizes = operand.sizes.data(),
          .strides = strides.data(),
          .memory = {whole.get()->data, whole.get()->offset + (operand.offset * bytes_of(dtype))},
          .release = nullptr,
          .user = nullptr};
      return Tensor::wrap(buffer, whole.context());
    };
    return {view_of(storage), view_of(storage.to(device))};
  }

  std::pair<Tensors, Tensors> make_all(const std::vector<Operand>& operands, DType dtype,
                                       Context device) {
    std::pair<Tensors, Tensors> all;
    for (const Operand& operand : operands) {
      const auto [here, there] = make(operand, dtype, device);
      all.first.push_back(here);
      all.second.push_back(there);
    }
    return all;
  }

  static void expect_same(const Tensor& actual, const Tensor& expected) {
    ASSERT_EQ(actual.sizes(), expected.sizes());
    const auto numbers = [](const Tensor& tensor) {
      return ops::cast(tensor.to("cpu"), complex128).to_vector<Number>();
    };
    const std::vector<Number> got = numbers(actual);
    const std::vector<Number> wanted = numbers(expected);
    const double tolerance = is_half(expected.dtype()) ? 1e-2 : 1e-5;
    for (size_t index = 0; index < got.size(); ++index) {
      const bool both_nan = std::isnan(got[index].real()) && std::isnan(wanted[index].real());
      ASSERT_TRUE(both_nan || got[index] == wanted[index] ||
                  std::abs(got[index] - wanted[index]) <= tolerance * (1 + std::abs(got[index])))
          << "element " << index << " is " << got[index] << ", not " << wanted[index];
    }
  }

  void compare(const Function& function, const std::vector<Operand>& operands,
               DType dtype = float32) {
    SCOPED_TRACE(text(dtype, " ", operands[0].sizes, " ", operands[0].strides));
    const auto [here, there] = make_all(operands, dtype, device_);
    simulator::take_history();
    const Tensor result = function(there);
    ASSERT_THAT(simulator::take_history().launches, IsEmpty()) << "the library did not take it";
    expect_same(result, function(here));
  }

  /// Runs the function as a model, and gives each step that is not the cuda plugin's. If there are
  /// no others, it compares the result too.
  std::vector<std::string> library_steps(const Function& function,
                                         const std::vector<Operand>& operands,
                                         DType dtype = float32) {
    const auto [here, there] = make_all(operands, dtype, device_);
    const Graph graph;
    {
      const Using scope(graph.root());
      Tensors inputs;
      for (const Operand& operand : operands) {
        inputs.push_back(graph.input(text("x", inputs.size()), dtype, operand.sizes));
      }
      graph.output("y", function(inputs));
    }
    std::vector<std::string> lines;
    bool is_computed = true;
    const Tensors results = Model(graph, device_).run(there, [&](const od_step_timing& step) {
      if (std::string_view(step.plugin) == "cuda") {
        is_computed = false;
      } else {
        lines.push_back(text(step.op, " ", step.plugin));
      }
    });
    if (is_computed) {
      expect_same(results[0], function(here));
    }
    return lines;
  }

  /// All the lines of `explain`.
  template <class... Arguments>
  std::string reasons(const std::string& op, const Arguments&... arguments) {
    const Using device(device_);
    return testing::PrintToString(explain(op, arguments...));
  }

  Tensor on_device(const Operand& operand, DType dtype = float32) {
    return make(operand, dtype, device_).second;
  }

  /// The second call finds its memory in the pool, so nothing but the plugin binds a context.
  void compare_on_a_new_thread(const Function& function, const std::vector<Operand>& operands) {
    const auto tensors = make_all(operands, float32, device_);
    function(tensors.second);
    expect_same(std::async(std::launch::async, function, tensors.second).get(),
                function(tensors.first));
  }

  /// Threads share one model, each with its own operands and its own stream of the second device.
  void compare_from_threads(const Function& function, const std::vector<Operand>& operands) {
    const Context second = device_.device("cuda:1");
    const Graph graph;
    Tensors inputs;
    for (const Operand& operand : operands) {
      inputs.push_back(graph.input(text("x", inputs.size()), float32, operand.sizes));
    }
    graph.output("y", function(inputs));
    const Model model(graph, second);
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < 4; ++thread) {
      const auto tensors = make_all(operands, float32, second);
      second.synchronize();
      threads.emplace_back([&, tensors] {
        const Stream stream(second);
        const Tensor expected = function(tensors.first);
        const Using own(stream.context());
        for (int run = 0; run < 20; ++run) {
          const Tensor result = model.run(tensors.second)[0].to("cpu");
          const Using host(expected.context());
          expect_same(result, expected);
        }
      });
    }
  }

  TestRuntime runtime_;
  Context device_ = runtime_.context().device("cuda");
  std::mt19937 random_{1};

 private:
  Tensors storages_;
};

}  // namespace opdock::test
