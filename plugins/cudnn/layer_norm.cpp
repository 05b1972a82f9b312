// The kernel of `layer_norm`.
#include "opdock/args/nn/normalization.hpp"
#include "plugins/cudnn/kernels.hpp"
#include "plugins/cudnn/plan.hpp"

namespace opdock::cudnn {
namespace layer_norm {
namespace {

enum Position : uint8_t { kInput = 1, kWeight, kBias };

Operands gather(const CallBase& call) {
  const args::LayerNorm args(call.args());
  return {call.output(0), args.input(), args.weight(), args.bias()};
}

/// cuDNN normalizes over the axes along which the weight is not broadcast.
void describe(const Setup& setup, Graph& graph) {
  const args::LayerNorm args(setup.args());
  const int64_t length = product(args.normalized_shape());
  if (length == 1) {
    decline("a weight of one element does not tell cuDNN the axes");
  }
  const Layout rows = images_of(Dims{args.input().count() / length, length, 1, 1}, false);
  const Layout row = images_of(Dims{1, length, 1, 1}, false);
  Descriptor& operation =
      graph.operation(CUDNN_BACKEND_OPERATION_NORM_FORWARD_DESCRIPTOR)
          .set(CUDNN_ATTR_OPERATION_NORM_FWD_MODE, CUDNN_LAYER_NORM)
          .set(CUDNN_ATTR_OPERATION_NORM_FWD_PHASE, CUDNN_NORM_FWD_INFERENCE)
          .set(CUDNN_ATTR_OPERATION_NORM_FWD_XDESC, graph.operand(kInput, rows))
          .set(CUDNN_ATTR_OPERATION_NORM_FWD_SCALE_DESC, graph.operand(kWeight, row))
          .set(CUDNN_ATTR_OPERATION_NORM_FWD_EPSILON_DESC, graph.scalar(args.eps()))
          .set(CUDNN_ATTR_OPERATION_NORM_FWD_YDESC, graph.operand(kOutput, rows));
  if (args.bias()) {
    operation.set(CUDNN_ATTR_OPERATION_NORM_FWD_BIAS_DESC, graph.operand(kBias, row));
  }
  operation.finalize();
  graph.pattern = "layer_norm";
}

}  // namespace
}  // namespace layer_norm

void add_layer_norm(Kernels& kernels) {
  kernels.add<GraphKernel<layer_norm::gather, layer_norm::describe>>("layer_norm");
}

}  // namespace opdock::cudnn
