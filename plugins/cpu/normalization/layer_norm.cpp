// The kernel of `layer_norm`.
#include "opdock/args/nn/normalization.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/normalization/layer_norm_loops.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kElementsPerTask = 8192;

class LayerNorm {
 public:
  explicit LayerNorm(Setup& setup)
      : loop_(find_layer_norm_loop(setup.input(0).dtype())),
        length_(product(args::LayerNorm(setup.args()).normalized_shape())),
        row_count_(setup.input(0).count() / length_),
        grain_(coarse_grain(row_count_, divide_up(kElementsPerTask, length_))) {}

  void run(Call& call) const {
    const args::LayerNorm arguments(call.args());
    const auto data_of = [](TensorView tensor) { return tensor ? tensor.data() : nullptr; };
    const LayerNormRows rows{.input = arguments.input().data(),
                             .weight = data_of(arguments.weight()),
                             .bias = data_of(arguments.bias()),
                             .output = call.output(0).data(),
                             .length = length_,
                             .epsilon = arguments.eps()};
    for_ranges(call, row_count_, grain_,
               [&](int64_t first, int64_t last, int) { loop_(rows, first, last); });
  }

 private:
  LayerNormLoop loop_;
  int64_t length_;
  int64_t row_count_;
  int64_t grain_;
};

}  // namespace

void add_layer_norm(Kernels& kernels) { kernels.add<LayerNorm>("layer_norm"); }

}  // namespace opdock::cpu
