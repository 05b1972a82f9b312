// Matrix products, convolution, pooling and normalisation.
#include <cmath>

#include "core/onnx/lowerings/windows.hpp"
#include "core/onnx/weights.hpp"

namespace opdock::onnx {
namespace {

Tensor convolution(Node& node) {
  return convolve(node, node.input(0), node.input(1), node.optional_input(2));
}

Tensor transposed_convolution(Node& node) {
  const Windows windows(node);
  check_kernel_shape(node, node.input(1));
  return ops::onnx_conv_transpose(
      node.input(0), node.input(1), node.optional_input(2), windows.stride, windows.pad_begin,
      windows.pad_end, windows.dilation, node.integer("group", 1),
      node.has("output_padding") ? optional_list(node, "output_padding") : Ints(0),
      optional_list(node, "output_shape"), windows.same, windows.extra_first || !windows.same);
}

Tensor columns_to_image(Node& node) {
  const Windows windows(node);
  require(!windows.same, "it takes no auto_pad");
  return ops::onnx_col2im(node.input(0), node.input(1), node.input(2), windows.stride,
                          windows.pad_begin, windows.pad_end, windows.dilation);
}

template <PoolMode kMode>
Tensor pool(Node& node) {
  const Windows windows(node);
  const Dims window = node.integers("kernel_shape");
  const bool ceil_mode = node.flag("ceil_mode", false);
  const bool count_padding = node.flag("count_include_pad", false);
  // It orders the indices, which are refused.
  node.skip("storage_order");
  if (windows.same) {
    return ops::onnx_same_pool(node.input(0), kMode, window, windows.stride, windows.dilation,
                               count_padding, windows.extra_first);
  }
  return std::get<0>(ops::pool(node.input(0), kMode, window, windows.stride, windows.pad_begin,
                               windows.pad_end, windows.dilation, ceil_mode, count_padding));
}

bool is_whole(double factor) { return std::abs(factor) < 0x1p31 && std::trunc(factor) == factor; }

/// A whole factor keeps integers exact.
Tensor scaled(const Tensor& term, double factor) {
  if (is_whole(factor)) {
    return factor == 1 ? term : term * static_cast<int64_t>(factor);
  }
  return (is_integer(term.view().dtype()) ? ops::cast(term, float64) : term) * factor;
}

Tensor general_product(Node& node) {
  const auto matrix = [&](size_t index, const char* transposed) {
    const int rank = node.input(index).view().rank();
    require(rank == 2 || rank == OD_UNKNOWN_RANK, "input ", index,
            " is not a matrix: its shape is ", node.input(index).view().sizes());
    return node.flag(transposed, false) ? ops::transpose(node.input(index), {1, 0})
                                        : node.input(index);
  };
  const double alpha = node.real("alpha", 1);
  const double beta = node.real("beta", 1);
  // A product that a fraction shrinks may not fit a half type until then.
  const Tensor left = matrix(0, "transA");
  Tensor result =
      scaled(ops::matmul(is_whole(alpha) ? left : widen(left), matrix(1, "transB")), alpha);
  if (const Tensor bias = node.optional_input(2); bias && beta != 0) {
    result = result + scaled(bias, beta);
  }
  return is_whole(alpha) && is_whole(beta) ? result : ops::onnx_cast_like(result, node.input(0));
}

double epsilon(Node& node) { return node.real("epsilon", 1e-5F); }

/// The statistics are kept in float32, or in the input's dtype if that is wider.
void check_stash_type(Node& node) {
  if (const DType dtype = to_dtype(node.integer("stash_type", 1)); dtype != float32) {
    refuse("stash_type ", dtype);
  }
}

Tensor batch_norm(Node& node) {
  if (node.flag("training_mode", false) || node.output_count() > 1) {
    refuse("training_mode");
  }
  if (!node.flag("spatial", true)) {
    refuse("spatial 0");
  }
  node.skip("momentum");
  return ops::batch_norm(node.input(0), node.input(3), node.input(4), node.input(1), node.input(2),
                         /*training=*/false, /*momentum=*/0, epsilon(node));
}

Tensor layer_norm(Node& node) {
  check_stash_type(node);
  const int64_t axis = node.integer("axis", -1);
  if (node.wants(1) || node.wants(2)) {
    const auto [mean, inverse_deviation] = ops::onnx_moments(node.input(0), axis, epsilon(node));
    node.set_output(1, mean);
    if (node.wants(2)) {
      node.set_output(2, inverse_deviation);
    }
  }
  return ops::onnx_layer_norm(node.input(0), node.input(1), node.optional_input(2), axis,
                              epsilon(node));
}

Tensor rms_norm(Node& node) {
  check_stash_type(node);
  return ops::onnx_rms_norm(node.input(0), node.input(1), node.integer("axis", -1), epsilon(node));
}

Tensor group_norm(Node& node) {
  check_stash_type(node);
  return ops::group_norm(node.input(0), node.integer("num_groups"), node.input(1), node.input(2),
                         epsilon(node));
}

Tensor instance_norm(Node& node) {
  return ops::onnx_instance_norm(node.input(0), node.input(1), node.input(2), epsilon(node));
}

Tensor local_response_norm(Node& node) {
  return ops::onnx_lrn(node.input(0), node.integer("size"), node.real("alpha", 1e-4F),
                       node.real("beta", 0.75F), node.real("bias", 1));
}

constexpr auto kLayerLowerings = std::to_array<Lowering>({
    {"AveragePool", 1, pool<PoolMode::mean>},
    {"BatchNormalization", 7, batch_norm},
    {"Col2Im", 18, columns_to_image},
    {"Conv", 1, convolution},
    {"ConvTranspose", 1, transposed_convolution},
    {"Gemm", 7, general_product},
    {"GlobalAveragePool", 1,
     [](Node& node) { return ops::onnx_global_pool(node.input(0), PoolMode::mean); }},
    {"GlobalMaxPool", 1,
     [](Node& node) { return ops::onnx_global_pool(node.input(0), PoolMode::max); }},
    {"GroupNormalization", 21, group_norm},
    {"InstanceNormalization", 1, instance_norm},
    {"LRN", 1, local_response_norm},
    {"LayerNormalization", 17, layer_norm},
    {"MatMul", 1, [](Node& node) { return ops::matmul(node.input(0), node.input(1)); }},
    {"MaxPool", 1, pool<PoolMode::max>},
    {"RMSNormalization", 23, rms_norm},
});

}  // namespace

std::span<const Lowering> layer_lowerings() { return kLayerLowerings; }

}  // namespace opdock::onnx
