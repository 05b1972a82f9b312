// The kernel of `conv`, which chooses a method.
#include <cstring>

#include "opdock/args/primitives/windows.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/windows/convolution.hpp"

namespace opdock::cpu {
namespace {

/// A batch of matrices of pixels and channels, turned as the output is.
MatrixStrides oriented(const Geometry& geometry, int64_t image, int64_t pixel, int64_t channel) {
  return {.batch = {image},
          .row = geometry.is_planar ? channel : pixel,
          .column = geometry.is_planar ? pixel : channel};
}

/// Nothing if the pixels are not evenly spaced.
std::optional<MatrixStrides> as_matrices(const Geometry& geometry, TensorView tensor,
                                         TensorView shaped) {
  const Dims strides = strides_along(tensor, shaped);
  const auto pixel = merged_stride(shaped.sizes(), strides, 2);
  return pixel ? std::optional(oriented(geometry, strides[0], *pixel, strides[1])) : std::nullopt;
}

Convolution convolution_of(const args::Conv& args, TensorView output) {
  const Geometry geometry(args, args.weight().sizes().from(2), output);
  Product product{.batch = {geometry.images},
                  .rows = geometry.is_planar ? geometry.output_channels : geometry.pixels(),
                  .columns = geometry.is_planar ? geometry.pixels() : geometry.output_channels,
                  .depth = geometry.channels,
                  .output = *as_matrices(geometry, output, output)};
  for (const od_value& input : args.epilogue_inputs()) {
    const auto strides = as_matrices(geometry, tensor_of(input), output);
    if (!strides) {
      decline("an input of the epilogue has unevenly spaced pixels");
    }
    product.extras.push_back(*strides);
  }
  if (args.bias()) {
    product.extras.push_back(oriented(geometry, 0, 0, 1));
  }
  return {.geometry = geometry, .groups = args.groups(), .product = std::move(product)};
}

/// A convolution whose windows are the pixels themselves is a matrix product as it stands.
std::optional<Product> as_pointwise(const Convolution& convolution, const args::Conv& args) {
  const Geometry& geometry = convolution.geometry;
  const auto pixels = as_matrices(geometry, args.input(), args.input());
  const auto is_pointwise = [](const WindowAxis& axis) {
    return axis.window == 1 && axis.stride == 1 && !axis.is_padded();
  };
  if (convolution.groups > 1 || !pixels || !std::ranges::all_of(geometry.axes, is_pointwise)) {
    return std::nullopt;
  }
  const MatrixStrides weights =
      oriented(geometry, 0, args.weight().stride(1), args.weight().stride(0));
  Product product = convolution.product;
  product.left = geometry.is_planar ? weights : *pixels;
  product.right = geometry.is_planar ? *pixels : weights;
  product.merge_batch_into_rows();
  return product;
}

class Conv {
 public:
  explicit Conv(Setup& setup) {
    const args::Conv args(setup.args());
    const Convolution convolution = convolution_of(args, setup.output(0));
    if (args.bias() && !args.bias().is_contiguous()) {
      bias_copy_ = setup.reserve_scratch(args.bias().count() * bytes_of(args.bias().dtype()));
    }
    if (const auto product = as_pointwise(convolution, args)) {
      weight_is_left_ = convolution.geometry.is_planar;
      method_ = prepare_product(setup, *product, operands_of(setup, nullptr));
      return;
    }
    for (const auto prepare : {prepare_depthwise, prepare_winograd, prepare_direct}) {
      if (!method_) {
        method_ = prepare(setup, convolution, operands_of(setup, nullptr));
      }
    }
  }

  void run(Call& call) const { method_->run(call, operands_of(call, adjacent_bias(call))); }

 private:
  Operands operands_of(const CallBase& call, const void* bias) const {
    const args::Conv args(call.args());
    return {.left = weight_is_left_ ? args.weight() : args.input(),
            .right = weight_is_left_ ? args.input() : args.weight(),
            .output = call.output(0),
            .bias = bias,
            .epilogue = args.epilogue(),
            .epilogue_inputs = args.epilogue_inputs()};
  }

  const void* adjacent_bias(const Call& call) const {
    const TensorView bias = args::Conv(call.args()).bias();
    if (!bias_copy_) {
      return bias ? bias.data() : nullptr;
    }
    const int64_t bytes = bytes_of(bias.dtype());
    std::byte* copy = call.scratch(*bias_copy_);
    for (int64_t index = 0; index < bias.count(); ++index) {
      std::memcpy(copy + (index * bytes), bias.data<std::byte>() + (index * bias.stride(0) * bytes),
                  bytes);
    }
    return copy;
  }

  std::unique_ptr<Method> method_;
  bool weight_is_left_ = false;
  std::optional<size_t> bias_copy_;
};

}  // namespace

void add_conv(Kernels& kernels) { kernels.add<Conv>("conv"); }

}  // namespace opdock::cpu
