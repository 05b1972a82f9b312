// Arithmetic, comparisons, casts and activations.
#include "core/onnx/lowerings/lowering.hpp"
#include "core/onnx/weights.hpp"

namespace opdock::onnx {
namespace {

template <auto kOp>
Tensor unary(Node& node) {
  return kOp(node.input(0));
}

template <auto kOp>
Tensor binary(Node& node) {
  return kOp(node.input(0), node.input(1));
}

template <auto kOp>
Tensor fold_from(Tensor result, Node& node) {
  for (const Tensor& next : std::span(node.inputs()).subspan(1)) {
    result = kOp(result, next);
  }
  return result;
}

template <auto kOp>
Tensor folded(Node& node) {
  return fold_from<kOp>(node.input(0), node);
}

Tensor wide_total(Node& node) { return fold_from<ops::add>(widen(node.input(0)), node); }

Tensor total(Node& node) {
  return node.inputs().size() <= 2 ? folded<ops::add>(node)
                                   : ops::onnx_cast_like(wide_total(node), node.input(0));
}

Tensor average(Node& node) {
  return ops::onnx_cast_like(wide_total(node) / node.inputs().size(), node.input(0));
}

DType known_dtype(Node& node, size_t input) { return node.input(input).view().dtype(); }

Tensor divide(Node& node) {
  const bool on_floats = is_floating(known_dtype(node, 0)) || is_floating(known_dtype(node, 1));
  return on_floats ? node.input(0) / node.input(1) : binary<ops::onnx_div>(node);
}

Tensor power(Node& node) {
  const bool alike = is_valid(known_dtype(node, 0)) && known_dtype(node, 0) == known_dtype(node, 1);
  return alike ? binary<ops::pow>(node) : binary<ops::onnx_pow>(node);
}

/// These say how to round to the 8-bit floats, which `to_dtype` refuses.
void skip_float8_rounding(Node& node) {
  node.skip("saturate");
  node.skip("round_mode");
}

Tensor cast(Node& node) {
  skip_float8_rounding(node);
  const DType dtype = to_dtype(node.integer("to"));
  return known_dtype(node, 0) == dtype ? node.input(0) : ops::cast(node.input(0), dtype);
}

Tensor cast_like(Node& node) {
  skip_float8_rounding(node);
  return binary<ops::onnx_cast_like>(node);
}

Tensor clamp(const Tensor& input, const Operand& low, const Operand& high) {
  const Tensor raised = low ? ops::maximum(input, low) : input;
  return high ? ops::minimum(raised, high) : raised;
}

Tensor clip_by_attributes(Node& node) {
  const auto bound = [&](const char* name) {
    return node.has(name) ? Operand(node.real(name)) : Operand();
  };
  return clamp(node.input(0), bound("min"), bound("max"));
}

Tensor clip(Node& node) {
  return clamp(node.input(0), node.optional_input(1), node.optional_input(2));
}

Tensor dropout(Node& node) {
  const Tensor training = node.optional_input(2);
  if (training && (training.is_symbolic() || training.item<bool>())) {
    refuse("training_mode");
  }
  node.skip("ratio");
  node.skip("seed");
  if (node.wants(1)) {
    const Tensor kept = ops::full(ops::dyn_shape(node.input(0)), true);
    node.set_output(1, node.opset() >= 10 ? kept : ops::onnx_cast_like(kept, node.input(0)));
  }
  return node.input(0);
}

Tensor gelu(Node& node) {
  const std::string_view approximate = node.string("approximate", "none");
  if (approximate != "none" && approximate != "tanh") {
    refuse("approximate ", approximate);
  }
  return ops::gelu(node.input(0),
                   approximate == "tanh" ? GeluApproximation::tanh : GeluApproximation::none);
}

Tensor is_infinite(Node& node) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  // Nothing equals NaN.
  constexpr double kNever = std::numeric_limits<double>::quiet_NaN();
  return ops::logical_or(
      ops::equal(node.input(0), node.flag("detect_positive", true) ? kInfinity : kNever),
      ops::equal(node.input(0), node.flag("detect_negative", true) ? -kInfinity : kNever));
}

Tensor celu(Node& node) {
  const double alpha = node.real("alpha", 1);
  const Tensor ratio = node.input(0) / alpha;
  // Elu gives e^x - 1 only below zero. Above, that is -(e^-x - 1) e^x.
  const Tensor curve =
      alpha > 0 ? ops::elu(ratio, alpha) : ops::elu(-ratio, -alpha) * ops::exp(ratio);
  return ops::where(node.input(0) < 0, curve, node.input(0));
}

Tensor shrink(Node& node) {
  const Tensor& input = node.input(0);
  const double bias = node.real("bias", 0);
  const double limit = node.real("lambd", 0.5F);
  const Tensor wide = is_integer(known_dtype(node, 0)) ? ops::cast(input, float64) : input;
  return ops::onnx_cast_like(
      ops::where(wide < -limit, wide + bias, ops::where(wide > limit, wide - bias, 0)), input);
}

Tensor remainder(Node& node) {
  const bool truncates = node.flag("fmod", false);
  // Integers go through base functions that every platform has.
  if (is_integer(known_dtype(node, 0)) || is_integer(known_dtype(node, 1))) {
    return ops::onnx_mod(node.input(0), node.input(1), truncates);
  }
  return truncates ? binary<ops::fmod>(node) : binary<ops::floor_mod>(node);
}

Tensor shift(Node& node) {
  return choice<bool>(node, "direction", {"LEFT", "RIGHT"}, "")
             ? binary<ops::bitwise_right_shift>(node)
             : binary<ops::bitwise_left_shift>(node);
}

constexpr auto kElementwiseLowerings = std::to_array<Lowering>({
    {"Abs", 1, unary<ops::abs>},
    {"Acos", 7, unary<ops::acos>},
    {"Acosh", 9, unary<ops::acosh>},
    {"Add", 1, binary<ops::add>},
    {"And", 1, binary<ops::logical_and>},
    {"Asin", 7, unary<ops::asin>},
    {"Asinh", 9, unary<ops::asinh>},
    {"Atan", 7, unary<ops::atan>},
    {"Atanh", 9, unary<ops::atanh>},
    {"BitShift", 11, shift},
    {"BitwiseAnd", 18, binary<ops::bitwise_and>},
    {"BitwiseNot", 18, unary<ops::invert>},
    {"BitwiseOr", 18, binary<ops::bitwise_or>},
    {"BitwiseXor", 18, binary<ops::bitwise_xor>},
    {"Cast", 6, cast},
    {"CastLike", 15, cast_like},
    {"Ceil", 1, unary<ops::ceil>},
    {"Celu", 12, celu},
    {"Clip", 1, clip_by_attributes},
    {"Clip", 11, clip},
    {"Cos", 7, unary<ops::cos>},
    {"Cosh", 9, unary<ops::cosh>},
    {"Div", 1, divide},
    {"Dropout", 7, dropout},
    {"Elu", 1, [](Node& node) { return ops::elu(node.input(0), node.real("alpha", 1)); }},
    {"Equal", 1, binary<ops::equal>},
    {"Erf", 9, unary<ops::erf>},
    {"Exp", 1, unary<ops::exp>},
    {"Floor", 1, unary<ops::floor>},
    {"Gelu", 20, gelu},
    {"Greater", 1, binary<ops::greater>},
    {"GreaterOrEqual", 12, binary<ops::greater_equal>},
    {"HardSigmoid", 1,
     [](Node& node) {
       return ops::onnx_hard_sigmoid(node.input(0), node.real("alpha", 0.2F),
                                     node.real("beta", 0.5F));
     }},
    {"HardSwish", 14, unary<ops::hardswish>},
    {"Identity", 1, [](Node& node) { return node.input(0); }},
    {"IsInf", 10, is_infinite},
    {"IsNaN", 9, unary<ops::isnan>},
    {"LeakyRelu", 1,
     [](Node& node) { return ops::leaky_relu(node.input(0), node.real("alpha", 0.01F)); }},
    {"Less", 1, binary<ops::less>},
    {"LessOrEqual", 12, binary<ops::less_equal>},
    {"Log", 1, unary<ops::log>},
    {"Max", 1, folded<ops::maximum>},
    {"Mean", 1, average},
    {"Min", 1, folded<ops::minimum>},
    {"Mish", 18, unary<ops::mish>},
    {"Mod", 10, remainder},
    {"Mul", 1, binary<ops::mul>},
    {"Neg", 1, unary<ops::neg>},
    {"Not", 1, unary<ops::logical_not>},
    {"Or", 1, binary<ops::logical_or>},
    {"PRelu", 7, binary<ops::leaky_relu>},
    {"Pow", 1, power},
    {"Reciprocal", 1, unary<ops::reciprocal>},
    {"Relu", 1, [](Node& node) { return ops::relu(node.input(0)); }},
    {"Round", 11, unary<ops::onnx_round>},
    {"Selu", 6,
     [](Node& node) {
       return node.real("gamma", 1.05070102F) *
              ops::elu(node.input(0), node.real("alpha", 1.67326319F));
     }},
    {"Shrink", 9, shrink},
    {"Sigmoid", 1, unary<ops::sigmoid>},
    {"Sign", 9, unary<ops::onnx_sign>},
    {"Sin", 7, unary<ops::sin>},
    {"Sinh", 9, unary<ops::sinh>},
    {"Softplus", 1, unary<ops::onnx_softplus>},
    {"Softsign", 1, unary<ops::softsign>},
    {"Sqrt", 1, unary<ops::sqrt>},
    {"Sub", 1, binary<ops::sub>},
    {"Sum", 1, total},
    {"Swish", 24,
     [](Node&
            node) { return node.input(0) * ops::sigmoid(node.real("alpha", 1) * node.input(0)); }},
    {"Tan", 7, unary<ops::tan>},
    {"Tanh", 1, unary<ops::tanh>},
    {"ThresholdedRelu", 10,
     [](Node&
            node) { return ops::where(node.input(0) <= node.real("alpha", 1), 0, node.input(0)); }},
    {"Where", 9,
     [](Node& node) { return ops::where(node.input(0), node.input(1), node.input(2)); }},
    {"Xor", 1, binary<ops::ne>},
});

}  // namespace

std::span<const Lowering> elementwise_lowerings() { return kElementwiseLowerings; }

}  // namespace opdock::onnx
