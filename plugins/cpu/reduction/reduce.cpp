// The kernels of `reduce` and `arg_reduce`.
#include "opdock/args/primitives/reduction.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/reduction/reducer.hpp"

namespace opdock::cpu {
namespace {

/// The sum of nothing is 0, its product is 1, and its mean is 0 / 0.
void reduce_nothing(ReduceOperation operation, TensorView output) {
  const double value = operation == ReduceOperation::mean ? std::nan("") : 0;
  visit_dtype(output.dtype(), [&]<class T>() {
    std::fill_n(output.data<T>(), output.count(),
                convert<T>(std::complex(operation == ReduceOperation::prod ? 1 : value, value)));
  });
}

class Reduce {
 public:
  explicit Reduce(Setup& setup) {
    const args::Reduce arguments(setup.args());
    if (arguments.input().count() > 0) {
      reducer_.emplace(setup, ReductionRequest{.operation = arguments.operation(),
                                               .axes = arguments.axes(),
                                               .prologue = arguments.prologue(),
                                               .prologue_inputs = arguments.prologue_inputs()});
    }
  }

  void run(Call& call) const {
    const args::Reduce arguments(call.args());
    if (reducer_) {
      reducer_->run(call, arguments.prologue_inputs());
    } else {
      reduce_nothing(arguments.operation(), call.output(0));
    }
  }

 private:
  std::optional<Reducer> reducer_;
};

class ArgReduce {
 public:
  explicit ArgReduce(Setup& setup) : reducer_(setup, request_of(args::ArgReduce(setup.args()))) {}

  void run(Call& call) const { reducer_.run(call); }

 private:
  static ReductionRequest request_of(const args::ArgReduce& arguments) {
    return {.operation =
                arguments.extreme() == Extreme::max ? ReduceOperation::max : ReduceOperation::min,
            .axes = {arguments.axis()},
            .gives_indices = true};
  }

  Reducer reducer_;
};

}  // namespace

void add_reduce(Kernels& kernels) {
  kernels.add<Reduce>("reduce");
  kernels.add<ArgReduce>("arg_reduce");
}

}  // namespace opdock::cpu
