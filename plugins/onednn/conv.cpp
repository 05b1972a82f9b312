// The kernel of `conv`.
#include "opdock/args/primitives/windows.hpp"
#include "plugins/onednn/kernels.hpp"
#include "plugins/onednn/primitive.hpp"

namespace opdock::onednn {
namespace {

Operands operands_of(const CallBase& call) {
  const args::Conv args(call.args());
  return {.input = args.input(),
          .weights = args.weight(),
          .bias = args.bias(),
          .output = call.output(0),
          .epilogue_inputs = args.epilogue_inputs()};
}

/// oneDNN's convolutions take only these two layouts. Where both fit, channels-last is faster.
Layout images_of(const Dims& sizes, const Dims& strides) {
  using Tag = dnnl::memory::format_tag;
  constexpr std::array kChannelsLast{Tag::nwc, Tag::nhwc, Tag::ndhwc};
  if (same_layout(sizes, strides, dense_strides(sizes, channels_last_order(sizes.size())))) {
    return {{sizes.begin(), sizes.end()},
            dnnl::memory::data_type::f32,
            kChannelsLast[sizes.size() - 3]};
  }
  if (!same_layout(sizes, strides, contiguous_strides(sizes))) {
    decline("an image is neither contiguous nor channels-last");
  }
  return layout_of(sizes, strides);
}

/// With groups, oneDNN's weights have an axis for them.
Layout weights_of(TensorView weights, int64_t groups) {
  Dims sizes = weights.sizes();
  Dims strides = weights.strides();
  if (groups > 1) {
    sizes[0] /= groups;
    strides.insert(0, sizes[0] * strides[0]);
    sizes.insert(0, groups);
  }
  return layout_of(sizes, strides);
}

/// For the call itself, or for another number of images.
dnnl::convolution_forward::primitive_desc convolution_of(const Setup& setup, int64_t images,
                                                         const Layout& weights, const Layout& bias,
                                                         const dnnl::primitive_attr& attributes) {
  const args::Conv args(setup.args());
  const auto resized = [&](TensorView tensor) {
    Dims sizes = tensor.sizes();
    sizes[0] = images;
    return images_of(sizes, tensor.strides());
  };
  const auto list = [](auto range) { return dnnl::memory::dims(range.begin(), range.end()); };
  const auto gaps = args.dilation() | std::views::transform([](int64_t step) { return step - 1; });
  return {engine_of(setup),
          dnnl::prop_kind::forward_inference,
          dnnl::algorithm::convolution_direct,
          resized(args.input()),
          weights,
          bias,
          resized(setup.output(0)),
          list(args.stride()),
          list(gaps),
          list(args.pad_begin()),
          list(args.pad_end()),
          attributes,
          /*allow_empty=*/true};
}

/// The answer must not depend on the batch, or both plugins would pack the weights.
void leave_slower_calls(const Setup& setup) {
  const auto& instance = setup.instance<Instance>();
  const args::Conv args(setup.args());
  const TensorView weights = args.weight();
  const int64_t pixels = product(setup.output(0).sizes().from(2));
  instance.leave_if_small(static_cast<double>(weights.count()) * static_cast<double>(pixels));
  if (!weights.is_constant()) {
    instance.leave("oneDNN is fast only with constant weights");
  }
  if (weights.sizes().from(2) == Dims{3, 3} && args.groups() == 1 && weights.size(1) >= 16 &&
      Dims(args.stride()) == Dims{1, 1} && Dims(args.dilation()) == Dims{1, 1}) {
    instance.leave("the cpu plugin is faster by Winograd's algorithm");
  }
  // With groups there are few products for each input, and oneDNN does not copy its input first.
  if (args.groups() == 1 || pixels < 28 * 28) {
    instance.leave_without_avx512();
  }
}

Description describe(const Setup& setup) {
  const args::Conv args(setup.args());
  const TensorView output = setup.output(0);
  leave_slower_calls(setup);
  Description description;
  description.input = images_of(args.input().sizes(), args.input().strides());
  description.weights = weights_of(args.weight(), args.groups());
  description.output = images_of(output.sizes(), output.strides());
  if (args.bias()) {
    if (!args.bias().is_contiguous()) {
      decline("the bias is not contiguous");
    }
    description.bias = layout_of(args.bias().sizes(), {1});
  }
  if (args.weight().is_constant()) {
    const auto single = convolution_of(setup, 1, any_layout(description.weights.get_dims()),
                                       description.bias, strict_attributes(setup));
    require_fast(single);
    description.packed_weights = single.weights_desc();
  }
  description.epilogue = args.epilogue();
  description.epilogue_input = [args, output](int index) {
    const TensorView tensor = tensor_of(args.epilogue_inputs()[index]);
    const Dims sizes = Dims::filled(output.rank() - tensor.rank(), 1).append(tensor.sizes());
    return images_of(sizes, tensor.strides_for(sizes));
  };
  description.describe = [&setup, output, bias = description.bias](
                             const Layout& weights, const dnnl::primitive_attr& attributes) {
    return convolution_of(setup, output.size(0), weights, bias, attributes);
  };
  return description;
}

class Conv {
 public:
  explicit Conv(Setup& setup) : primitive_(setup, operands_of(setup), describe(setup)) {}

  void run(Call& call) const { primitive_.run(call, operands_of(call)); }

 private:
  Primitive primitive_;
};

}  // namespace

void add_conv(Kernels& kernels) { kernels.add<Conv>("conv"); }

}  // namespace opdock::onednn
