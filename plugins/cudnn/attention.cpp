// The kernel of `attention`.
#include "opdock/args/primitives/attention.hpp"
#include "plugins/cudnn/kernels.hpp"
#include "plugins/cudnn/plan.hpp"

namespace opdock::cudnn {
namespace attention {
namespace {

enum Position : uint8_t { kQuery = 1, kKey, kValue };

Operands gather(const CallBase& call) {
  const args::Attention args(call.args());
  return {call.output(0), args.query(), args.key(), args.value()};
}

/// The engines load whole vectors of features, and do not check that each row starts at one.
Layout heads_of(TensorView heads) {
  const int64_t vector = kAlignment / bytes_of(heads.dtype());
  Layout layout{heads.sizes(), contiguous_strides(heads.sizes())};
  bool fits = heads.size(3) % vector == 0 && heads.stride(3) == 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (heads.size(axis) > 1) {
      layout.strides[axis] = heads.stride(axis);
      fits = fits && heads.stride(axis) > 0 && heads.stride(axis) % vector == 0;
    }
  }
  if (!fits) {
    decline("the features must be contiguous, and their number and the strides multiples of ",
            vector);
  }
  return layout;
}

void describe(const Setup& setup, Graph& graph) {
  const args::Attention args(setup.args());
  if (!setup.output(0).is_contiguous()) {
    decline("the result is not contiguous");
  }
  const Operands operands = gather(setup);
  Descriptor& operation = graph.operation(CUDNN_BACKEND_OPERATION_SDPA_FWD_DESCRIPTOR);
  const auto add = [&](Descriptor::Name name, int position) {
    operation.set(name, graph.operand(position, heads_of(operands[position])));
  };
  add(CUDNN_ATTR_OPERATION_SDPA_FWD_QDESC, kQuery);
  add(CUDNN_ATTR_OPERATION_SDPA_FWD_KDESC, kKey);
  add(CUDNN_ATTR_OPERATION_SDPA_FWD_VDESC, kValue);
  add(CUDNN_ATTR_OPERATION_SDPA_FWD_ODESC, kOutput);
  operation.set(CUDNN_ATTR_OPERATION_SDPA_FWD_SCALEDESC, graph.scalar(args.scale())).finalize();
  graph.pattern = "attention";
}

}  // namespace
}  // namespace attention

void add_attention(Kernels& kernels) {
  kernels.add<GraphKernel<attention::gather, attention::describe>>("attention");
}

}  // namespace opdock::cudnn
