// Reductions, and the other ops that work along an axis.
#include "core/onnx/lowerings/lowering.hpp"

namespace opdock::onnx {
namespace {

using Reducer = Tensor (*)(const Tensor& input, const Ints& axes, bool keep_dims);

Tensor sum(const Tensor& input, const Ints& axes, bool keep_dims) {
  return ops::reduce(input, ReduceOperation::sum, axes, keep_dims);
}

Tensor multiply(const Tensor& input, const Ints& axes, bool keep_dims) {
  return ops::reduce(input, ReduceOperation::prod, axes, keep_dims);
}

template <OnnxReduction kReduction>
Tensor composed(const Tensor& input, const Ints& axes, bool keep_dims) {
  return ops::onnx_reduce(input, kReduction, axes, keep_dims);
}

/// `axes_opset` is the one that made the axes an input.
Tensor reduce(Node& node, Reducer reducer, int64_t axes_opset) {
  const bool keep_dims = node.flag("keepdims", true);
  if (node.opset() >= axes_opset && node.flag("noop_with_empty_axes", false)) {
    const Tensor axes = node.optional_input(1);
    const int64_t count = axes ? axes.view().count() : 0;
    if (count == kUnknown) {
      refuse("noop_with_empty_axes and a list of axes of unknown length");
    }
    // Only the reduction is left out: ReduceL1 still gives magnitudes, for example.
    if (count == 0) {
      return reducer(ops::expand_dims(node.input(0), 0), 0, false);
    }
  }
  return reducer(node.input(0), moved_list(node, "axes", axes_opset, 1), keep_dims);
}

template <OnnxReduction kReduction>
Tensor reduce_composed(Node& node) {
  return reduce(node, composed<kReduction>, 18);
}

template <Extreme kExtreme>
Tensor find_extreme(Node& node) {
  const auto find =
      node.flag("select_last_index", false) ? ops::onnx_last_extreme : ops::arg_reduce;
  return find(node.input(0), kExtreme, node.integer("axis", 0), node.flag("keepdims", true));
}

/// Before opset 13, all the axes from `axis` on are normalised together.
template <bool kLogarithm>
Tensor softmax(Node& node) {
  const bool is_old = node.opset() < 13;
  const int64_t axis = node.integer("axis", is_old ? 1 : -1);
  const bool is_last = axis == -1 || (axis >= 0 && axis == node.input(0).view().rank() - 1);
  if (!kLogarithm && (!is_old || is_last)) {
    return ops::softmax(node.input(0), axis);
  }
  return ops::onnx_softmax(node.input(0), axis, is_old, kLogarithm);
}

Tensor top(Node& node) {
  // A sorted result is also a valid unsorted one.
  node.skip("sorted");
  const Int count = node.opset() < 10 ? Int(node.integer("k")) : Int(node.input(1));
  const auto [values, indices] = ops::sorted_part(node.input(0), node.integer("axis", -1), 0, count,
                                                  node.flag("largest", true));
  if (node.wants(1)) {
    node.set_output(1, indices);
  }
  return values;
}

Tensor normalize(Node& node) {
  const int64_t order = node.integer("p", 2);
  require(order == 1 || order == 2, "p must be 1 or 2, not ", order);
  const Tensor input = widen(node.input(0));
  const Tensor norm = ops::onnx_reduce(input, order == 1 ? OnnxReduction::l1 : OnnxReduction::l2,
                                       node.integer("axis", -1));
  return ops::onnx_cast_like(ops::where(ops::equal(norm, 0), 0, input / norm), node.input(0));
}

template <bool kMultiplies>
Tensor running(Node& node) {
  return ops::onnx_scan(node.input(0), node.input(1), kMultiplies, node.flag("exclusive", false),
                        node.flag("reverse", false));
}

Tensor standardize(Node& node) {
  const Ints axes = node.has("axes") ? optional_list(node, "axes") : Ints{0, 2, 3};
  const Tensor input = widen(node.input(0));
  const Tensor centred = input - ops::mean(input, axes, true);
  const Tensor deviation = ops::sqrt(ops::mean(ops::square(centred), axes, true));
  return ops::onnx_cast_like(centred / (deviation + 1e-9), node.input(0));
}

template <auto kLoss>
Tensor class_loss(Node& node) {
  constexpr std::array kReductions{Reduction::none, Reduction::mean, Reduction::sum};
  const auto reduction = choice<size_t>(node, "reduction", {"none", "mean", "sum"}, "mean");
  return kLoss(node.input(0), node.input(1), node.optional_input(2),
               node.integer("ignore_index", INT64_MAX), kReductions[reduction], 0);
}

Tensor cross_entropy(Node& node) {
  if (node.wants(1)) {
    node.set_output(1, ops::log_softmax(node.input(0), 1));
  }
  return class_loss<ops::cross_entropy>(node);
}

constexpr auto kReductionLowerings = std::to_array<Lowering>({
    {"ArgMax", 1, find_extreme<Extreme::max>},
    {"ArgMin", 1, find_extreme<Extreme::min>},
    {"CumProd", 26, running<true>},
    {"CumSum", 11, running<false>},
    {"Einsum", 12,
     [](Node& node) { return ops::einsum(node.string("equation", ""), node.inputs()); }},
    {"Hardmax", 13,
     [](Node& node) { return ops::onnx_hardmax(node.input(0), node.integer("axis", -1)); }},
    {"LogSoftmax", 1, softmax<true>},
    {"LpNormalization", 1, normalize},
    {"MeanVarianceNormalization", 9, standardize},
    {"NegativeLogLikelihoodLoss", 12, class_loss<ops::nll_loss>},
    {"ReduceL1", 1, reduce_composed<OnnxReduction::l1>},
    {"ReduceL2", 1, reduce_composed<OnnxReduction::l2>},
    {"ReduceLogSum", 1, reduce_composed<OnnxReduction::log_sum>},
    {"ReduceLogSumExp", 1, reduce_composed<OnnxReduction::log_sum_exp>},
    {"ReduceMax", 1, reduce_composed<OnnxReduction::max>},
    {"ReduceMean", 1, [](Node& node) { return reduce(node, ops::mean, 18); }},
    {"ReduceMin", 1, reduce_composed<OnnxReduction::min>},
    {"ReduceProd", 1, [](Node& node) { return reduce(node, multiply, 18); }},
    {"ReduceSum", 1, [](Node& node) { return reduce(node, sum, 13); }},
    {"ReduceSumSquare", 1, reduce_composed<OnnxReduction::sum_square>},
    {"Softmax", 1, softmax<false>},
    {"SoftmaxCrossEntropyLoss", 12, cross_entropy},
    {"TopK", 1, top},
});

}  // namespace

std::span<const Lowering> reduction_lowerings() { return kReductionLowerings; }

}  // namespace opdock::onnx
