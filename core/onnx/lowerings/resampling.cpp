// Resizing images, and sampling them on grids.
#include "core/onnx/lowerings/lowering.hpp"

namespace opdock::onnx {
namespace {

/// Floats as the integers that `onnx_resize` takes. Those of a constant are worked out at once.
Tensor fixed_point(const Tensor& reals) {
  if (!reals) {
    return {};
  }
  const Using place(reals.is_symbolic() ? Context::current() : reals.context());
  return ops::cast(ops::cast(reals, float64) * 0x1p40, int64);
}

OnnxFilter resize_filter(Node& node) {
  return choice<OnnxFilter>(node, "mode", {"nearest", "linear", "cubic"}, "nearest");
}

/// Upsample, and Resize in opset 10.
Tensor resize_from_corner(Node& node) {
  const auto scales = node.opset() < 9 ? node.reals("scales") : std::span<const float>();
  const Tensor given =
      node.opset() < 9 ? Tensor::from(scales, {std::ssize(scales)}) : node.input(1);
  return ops::onnx_resize(node.input(0), {}, fixed_point(given), {}, {}, resize_filter(node),
                          OnnxCoordinates::asymmetric, OnnxRounding::floor);
}

Tensor resize(Node& node) {
  const auto coordinates = choice<OnnxCoordinates>(
      node, "coordinate_transformation_mode",
      {"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners", "asymmetric",
       "tf_half_pixel_for_nn", "tf_crop_and_resize"},
      "half_pixel");
  const auto rounding = choice<OnnxRounding>(
      node, "nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"},
      "round_prefer_floor");
  const auto aspect = choice<OnnxAspect>(node, "keep_aspect_ratio_policy",
                                         {"stretch", "not_larger", "not_smaller"}, "stretch");
  return ops::onnx_resize(node.input(0), node.optional_input(3),
                          fixed_point(node.optional_input(2)), fixed_point(node.optional_input(1)),
                          optional_list(node, "axes"), resize_filter(node), coordinates, rounding,
                          aspect, node.flag("antialias", false),
                          node.flag("exclude_outside", false), node.real("cubic_coeff_a", -0.75F),
                          node.real("extrapolation_value", 0));
}

Tensor grid_sample(Node& node) {
  const auto filter =
      node.opset() < 20
          ? choice<OnnxFilter>(node, "mode", {"nearest", "bilinear", "bicubic"}, "bilinear")
          : choice<OnnxFilter>(node, "mode", {"nearest", "linear", "cubic"}, "linear");
  const auto padding =
      choice<GridPaddingMode>(node, "padding_mode", {"zeros", "border", "reflection"}, "zeros");
  if (filter == OnnxFilter::cubic && padding != GridPaddingMode::zeros) {
    refuse("the cubic mode and other padding than zeros");
  }
  return ops::onnx_grid_sample(node.input(0), node.input(1), filter, padding,
                               node.flag("align_corners", false));
}

Tensor affine_grid(Node& node) {
  return ops::affine_grid(node.input(0), node.input(1), node.flag("align_corners", false));
}

constexpr auto kResamplingLowerings = std::to_array<Lowering>({
    {"AffineGrid", 20, affine_grid},
    {"GridSample", 16, grid_sample},
    {"Resize", 10, resize_from_corner},
    {"Resize", 11, resize},
    {"Upsample", 7, resize_from_corner},
});

}  // namespace

std::span<const Lowering> resampling_lowerings() { return kResamplingLowerings; }

}  // namespace opdock::onnx
