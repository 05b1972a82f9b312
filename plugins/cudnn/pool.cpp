// The kernel of `pool`.
#include "opdock/args/primitives/windows.hpp"
#include "plugins/cudnn/kernels.hpp"
#include "plugins/cudnn/plan.hpp"

namespace opdock::cudnn {
namespace pool {
namespace {

constexpr int kInput = 1;

Operands gather(const CallBase& call) { return {call.output(0), call.input(0)}; }

/// cuDNN has no ceil mode, so a window that overhangs gets more padding.
Dims end_padding(const args::Pool& args, TensorView output) {
  Dims padding = args.pad_end();
  for (int axis = 0; axis < padding.size(); ++axis) {
    const int64_t reach = ((output.size(axis + 2) - 1) * args.stride()[axis]) + args.window()[axis];
    padding[axis] =
        std::max(padding[axis], reach - args.pad_begin()[axis] - args.input().size(axis + 2));
  }
  return padding;
}

cudnnResampleMode_t mode_of(const args::Pool& args, const Dims& padding) {
  if (args.mode() == PoolMode::max) {
    return CUDNN_RESAMPLE_MAXPOOL;
  }
  const bool is_padded = std::ranges::max(args.pad_begin()) + std::ranges::max(args.pad_end()) > 0;
  if (!args.count_padding() || !is_padded) {
    return CUDNN_RESAMPLE_AVGPOOL_EXCLUDE_PADDING;
  }
  if (padding != Dims(args.pad_end())) {
    decline("cuDNN cannot count the padding without counting the overhang");
  }
  return CUDNN_RESAMPLE_AVGPOOL_INCLUDE_PADDING;
}

/// Whether the first window holds more of the input than its first element.
bool has_later_elements(const args::Pool& args) {
  return std::ranges::any_of(Dims::range(0, args.input().rank() - 2), [&](int64_t axis) {
    return std::min(args.window()[axis] - args.pad_begin()[axis], args.input().size(axis + 2)) > 1;
  });
}

void describe(const Setup& setup, Graph& graph) {
  const args::Pool args(setup.args());
  const TensorView output = setup.output(0);
  const bool channels_last = !args.input().is_contiguous() || !output.is_contiguous();
  const Dims padding = end_padding(args, output);
  const cudnnResampleMode_t mode = mode_of(args, padding);
  const bool is_max = mode == CUDNN_RESAMPLE_MAXPOOL;
  const Dims window = two_or_three(args.window(), 1);
  const Descriptor& settings =
      graph.part(CUDNN_BACKEND_RESAMPLE_DESCRIPTOR)
          .set(CUDNN_ATTR_RESAMPLE_MODE, mode)
          .set(CUDNN_ATTR_RESAMPLE_COMP_TYPE, graph.compute_type())
          .set(CUDNN_ATTR_RESAMPLE_NAN_PROPAGATION, CUDNN_PROPAGATE_NAN)
          .set(CUDNN_ATTR_RESAMPLE_PADDING_MODE, is_max ? CUDNN_NEG_INF_PAD : CUDNN_ZERO_PAD)
          .set(CUDNN_ATTR_RESAMPLE_SPATIAL_DIMS, int64_t{window.size()})
          .set(CUDNN_ATTR_RESAMPLE_WINDOW_DIMS, window)
          .set(CUDNN_ATTR_RESAMPLE_STRIDES, two_or_three(args.stride(), 1))
          .set(CUDNN_ATTR_RESAMPLE_PRE_PADDINGS, two_or_three(args.pad_begin(), 0))
          .set(CUDNN_ATTR_RESAMPLE_POST_PADDINGS, two_or_three(padding, 0))
          .finalize();
  graph.operation(CUDNN_BACKEND_OPERATION_RESAMPLE_FWD_DESCRIPTOR)
      .set(CUDNN_ATTR_OPERATION_RESAMPLE_FWD_DESC, settings)
      .set(CUDNN_ATTR_OPERATION_RESAMPLE_FWD_XDESC,
           graph.operand(kInput, images_of(args.input(), channels_last)))
      .set(CUDNN_ATTR_OPERATION_RESAMPLE_FWD_YDESC,
           graph.operand(kOutput, images_of(output, channels_last)))
      .finalize();

  // What a trial shows depends on the elements in the first window.
  graph.pattern = text("pool ", mode, " ", Dims(args.window()), " ", Dims(args.pad_begin()), " ",
                       has_later_elements(args));
  graph.is_optional = true;
  if (is_max) {
    // Some engines start from the lowest finite number.
    using enum cuda::Special;
    graph.trials.push_back({minus_infinity, minus_infinity, minus_infinity});
    graph.trials.push_back({nan, zero, nan});
    if (has_later_elements(args)) {
      // One that starts from the first element keeps a NaN there without looking for any.
      graph.trials.push_back({zero, nan, nan});
    }
  }
}

}  // namespace
}  // namespace pool

void add_pool(Kernels& kernels) { kernels.add<GraphKernel<pool::gather, pool::describe>>("pool"); }

}  // namespace opdock::cudnn
