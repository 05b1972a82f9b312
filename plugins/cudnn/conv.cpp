// The kernel of `conv`. cuDNN's compiled fusion is max(convolution + addend + bias, 0).
#include "opdock/args/primitives/windows.hpp"
#include "plugins/cuda/epilogue.hpp"
#include "plugins/cudnn/kernels.hpp"
#include "plugins/cudnn/plan.hpp"

namespace opdock::cudnn {
namespace conv {
namespace {

enum Position : uint8_t { kInput = 1, kWeight, kBias, kAddend };

Operands gather(const CallBase& call) {
  const args::Conv args(call.args());
  const auto extras = args.epilogue_inputs();
  return {call.output(0), args.input(), args.weight(), args.bias(),
          extras.empty() ? nullptr : tensor_of(extras[0])};
}

/// A pointwise operation on the result so far.
struct Step {
  cudnnPointwiseMode_t mode;
  const Descriptor* other = nullptr;
};

void check_addend(const args::Conv& args, TensorView output) {
  const TensorView addend = tensor_of(args.epilogue_inputs()[0]);
  if (!addend || addend.sizes() != output.sizes() ||
      !same_layout(output.sizes(), addend.strides(), output.strides())) {
    decline("the addend does not lie as the result does");
  }
}

std::vector<Step> steps_of(const Setup& setup, Graph& graph, bool channels_last) {
  const args::Conv args(setup.args());
  const TensorView output = setup.output(0);
  const SimpleEpilogue simple = cuda::simple_epilogue_of(args.epilogue(), graph.dtype());
  if (simple.divisor != 1 || simple.addends.size() > 1 ||
      simple.addends.size() != args.epilogue_inputs().size()) {
    decline("cuDNN has no such epilogue");
  }
  graph.is_optional = !args.epilogue().empty();
  if (graph.is_optional && !args.bias()) {
    decline("cuDNN's compiled fusions all have a bias");
  }
  std::vector<Step> steps;
  if (!simple.addends.empty()) {
    check_addend(args, output);
    steps.push_back(
        {CUDNN_POINTWISE_ADD, &graph.operand(kAddend, images_of(output, channels_last))});
  }
  if (args.bias()) {
    if (!args.bias().is_contiguous()) {
      decline("the bias is not contiguous");
    }
    Dims sizes = Dims::filled(output.rank(), 1);
    sizes[1] = output.size(1);
    steps.push_back({CUDNN_POINTWISE_ADD, &graph.operand(kBias, images_of(sizes, channels_last))});
  }
  if (simple.rectifies) {
    steps.push_back({CUDNN_POINTWISE_RELU_FWD});
  }
  return steps;
}

/// cuDNN finds the number of groups from the sizes.
void add_convolution(const args::Conv& args, Graph& graph, bool channels_last,
                     const Descriptor& result) {
  const Dims stride = two_or_three(args.stride(), 1);
  const Descriptor& settings =
      graph.part(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)
          .set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, graph.compute_type())
          .set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_CROSS_CORRELATION)
          .set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, int64_t{stride.size()})
          .set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, stride)
          .set(CUDNN_ATTR_CONVOLUTION_DILATIONS, two_or_three(args.dilation(), 1))
          .set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, two_or_three(args.pad_begin(), 0))
          .set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, two_or_three(args.pad_end(), 0))
          .finalize();
  Descriptor& operation = graph.operation(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR)
                              .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, settings)
                              .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X,
                                   graph.operand(kInput, images_of(args.input(), channels_last)))
                              .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W,
                                   graph.operand(kWeight, images_of(args.weight(), channels_last)))
                              .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, result);
  const auto set_scales = [&](auto one) {
    operation.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, one)
        .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, one * 0);
  };
  graph.dtype() == float64 ? set_scales(1.0) : set_scales(1.0F);
  operation.finalize();
}

void add_step(Graph& graph, const Step& step, const Descriptor& input, const Descriptor& result) {
  Descriptor& settings = graph.part(CUDNN_BACKEND_POINTWISE_DESCRIPTOR)
                             .set(CUDNN_ATTR_POINTWISE_MODE, step.mode)
                             .set(CUDNN_ATTR_POINTWISE_MATH_PREC, graph.compute_type());
  Descriptor& operation = graph.operation(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
  if (step.other != nullptr) {
    operation.set(CUDNN_ATTR_OPERATION_POINTWISE_BDESC, *step.other);
  } else {
    settings.set(CUDNN_ATTR_POINTWISE_NAN_PROPAGATION, CUDNN_PROPAGATE_NAN);
  }
  operation.set(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, settings.finalize())
      .set(CUDNN_ATTR_OPERATION_POINTWISE_XDESC, input)
      .set(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, result)
      .finalize();
  graph.pattern += text(" ", step.mode);
}

/// The trial of an engine reads the first result, which must then depend on the input.
void check_first_window(const args::Conv& args) {
  for (int axis = 0; axis + 2 < args.input().rank(); ++axis) {
    const int64_t gap = args.dilation()[axis];
    const int64_t padding = args.pad_begin()[axis];
    const int64_t skipped = (padding + gap - 1) / gap;
    if (skipped >= args.weight().size(axis + 2) ||
        (skipped * gap) - padding >= args.input().size(axis + 2)) {
      decline("the first window holds only padding");
    }
  }
}

void describe(const Setup& setup, Graph& graph) {
  const args::Conv args(setup.args());
  const TensorView output = setup.output(0);
  check_first_window(args);
  const bool channels_last =
      is_channels_last(output) && (!output.is_contiguous() || is_channels_last(args.input()));
  const Layout layout = images_of(output, channels_last);
  const std::vector<Step> steps = steps_of(setup, graph, channels_last);
  const auto result_after = [&](size_t count) {
    return count == steps.size() ? &graph.operand(kOutput, layout) : &graph.temporary(layout);
  };
  graph.pattern = "conv";
  const Descriptor* result = result_after(0);
  add_convolution(args, graph, channels_last, *result);
  for (size_t index = 0; index < steps.size(); ++index) {
    const Descriptor* input = std::exchange(result, result_after(index + 1));
    add_step(graph, steps[index], *input, *result);
  }
}

}  // namespace
}  // namespace conv

void add_conv(Kernels& kernels) { kernels.add<GraphKernel<conv::gather, conv::describe>>("conv"); }

}  // namespace opdock::cudnn
