// Losses of probabilities and their logarithms.
#include "composites.hpp"
#include "plugins/composite/losses/log_softmax.hpp"
#include "plugins/composite/losses/terms.hpp"

namespace opdock::composites {
namespace {

constexpr double kLeastLogarithm = -100;

/// A factor must not add terms. It may be none.
Tensor factor_of(const Tensor& input, const Tensor& factor, std::string_view name) {
  if (factor) {
    require(broadcast(input.sizes(), factor.sizes()) == input.sizes(), name, " has shape ",
            factor.sizes(), ", which does not broadcast to ", input.sizes());
  }
  return factor;
}

void require_probabilities(const Tensor& values, std::string_view name) {
  ops::require_all(ops::logical_not(ops::logical_or(values < 0, values > 1)),
                   text(name, " must be from 0 to 1"));
}

Tensor logistic_losses(const Tensor& input, const Tensor& target, const Tensor& positive_weight) {
  require_shape(target, input.sizes(), "target");
  const Tensor logits = widen(input);
  const Tensor labels = widen(target);
  const Tensor positive = positive_weight ? labels * positive_weight : labels;
  const Tensor negative = 1 - labels;
  const Tensor size = ops::abs(logits);
  // Both logarithms share the part that is not linear, and the other is 0 in one of them.
  const Tensor shared = ops::log1p(ops::exp(-size));
  return weighted(size, ops::where(logits < 0, positive, negative)) +
         (positive_weight ? shared * (positive + negative) : shared);
}

/// A weight for each class, along the input's axis of classes.
Tensor along_classes(const Tensor& weight, const Tensor& input) {
  const int after = std::max(input.rank() - 2, 0);
  return weight ? ops::reshape(weight, weight.sizes().append(Dims::filled(after, 1))) : weight;
}

struct ClassOptions {
  void check(const Tensor& input) const {
    require(smoothing >= 0 && smoothing <= 1, "label_smoothing must be from 0 to 1, not ",
            smoothing);
    require_class_weights(weight, input.size(class_axis(input)));
  }

  Tensor weight;
  int64_t ignored;
  Reduction reduction;
  double smoothing;
};

/// `logarithm` gives the log-probabilities for elements of the input.
template <class Logarithm>
Tensor loss_of_classes(const Tensor& input, const Tensor& given, const Logarithm& logarithm,
                       const ClassOptions& options) {
  options.check(input);
  const int64_t axis = class_axis(input);
  const int64_t count = input.size(axis);
  const Tensor target = per_sample(given, input);
  const Tensor counts = ops::ne(target, options.ignored);
  const Tensor classes = ops::where(counts, target, 0);
  require_classes(classes, count, "target, apart from ignore_index,");

  const DType dtype = widened(input.dtype());
  const Tensor shares =
      options.weight ? ops::where(counts, as(ops::gather(options.weight, classes, 0), dtype), 0)
                     : as(counts, dtype);
  Tensor losses = weighted(-logarithm(ops::gather_elements(input, axis, classes)),
                           shares * (1 - options.smoothing));
  if (options.smoothing > 0) {
    const Tensor all =
        ops::sum(weighted(logarithm(input), along_classes(options.weight, input)), axis, true);
    losses = losses - ops::where(counts, all * (options.smoothing / static_cast<double>(count)), 0);
  }
  if (options.reduction == Reduction::mean) {
    return as(ops::sum(losses) / ops::sum(shares), input.dtype());
  }
  return reduced(ops::squeeze(losses, axis), options.reduction, input.dtype());
}

Tensor loss_of_probabilities(const Tensor& input, const Tensor& target,
                             const ClassOptions& options) {
  options.check(input);
  require_shape(target, input.sizes(), "a target of probabilities");
  require(options.ignored < 0, "ignore_index cannot name a class in a target of probabilities");
  const int64_t axis = class_axis(input);
  Tensor shares = as(target, widened(input.dtype()));
  if (options.smoothing > 0) {
    shares = (shares * (1 - options.smoothing)) +
             (options.smoothing / static_cast<double>(input.size(axis)));
  }
  if (options.weight) {
    shares = shares * as(along_classes(options.weight, input), shares.dtype());
  }
  return reduced(ops::sum(weighted(-LogSoftmax(input, axis)(input), shares), axis),
                 options.reduction, input.dtype());
}

}  // namespace

Tensor binary_cross_entropy(const Tensor& logits, const Tensor& labels, const Tensor& weight,
                            Reduction reduction) {
  require_shape(labels, logits.sizes(), "labels");
  require_probabilities(logits, "logits are probabilities here, and");
  require_probabilities(labels, "labels");
  const Tensor x = widen(logits);
  const Tensor y = widen(labels);
  const Tensor losses = ((y - 1) * ops::maximum(ops::log1p(-x), kLeastLogarithm)) -
                        (y * ops::maximum(ops::log(x), kLeastLogarithm));
  return reduced(weighted(losses, factor_of(logits, weight, "weight")), reduction, logits.dtype());
}

Tensor binary_cross_entropy_with_logits(const Tensor& input, const Tensor& target,
                                        const Tensor& weight, const Tensor& pos_weight,
                                        Reduction reduction) {
  const Tensor losses = logistic_losses(input, target, factor_of(input, pos_weight, "pos_weight"));
  return reduced(weighted(losses, factor_of(input, weight, "weight")), reduction, input.dtype());
}

Tensor multilabel_soft_margin_loss(const Tensor& input, const Tensor& target, const Operand& weight,
                                   Reduction reduction) {
  require_rank(input, 1, "input");
  const Tensor factor = is_scalar(weight.value())
                            ? single_value(weight, widened(input.dtype()), "weight")
                            : factor_of(input, weight.tensor(), "weight");
  return reduced(ops::mean(weighted(logistic_losses(input, target, {}), factor), -1), reduction,
                 input.dtype());
}

Tensor kl_div(const Tensor& logits, const Tensor& labels, DivergenceReduction reduction) {
  require_shape(labels, logits.sizes(), "labels");
  ops::require_all(ops::logical_not(labels < 0), "labels must not be negative");
  const Tensor y = widen(labels);
  const Tensor terms = weighted(ops::log(y) - logits, y);
  if (reduction == DivergenceReduction::batchmean) {
    return as(ops::sum(terms) / (logits.rank() == 0 ? 1 : logits.size(0)), logits.dtype());
  }
  // The two enums start alike.
  return reduced(terms, static_cast<Reduction>(reduction), logits.dtype());
}

Tensor nll_loss(const Tensor& inputs, const Tensor& target, const Tensor& weight,
                int64_t ignore_index, Reduction reduction, double label_smoothing) {
  return loss_of_classes(inputs, target, widen, {weight, ignore_index, reduction, label_smoothing});
}

Tensor cross_entropy(const Tensor& input, const Tensor& target, const Tensor& weight,
                     int64_t ignore_index, Reduction reduction, double label_smoothing) {
  const ClassOptions options{weight, ignore_index, reduction, label_smoothing};
  return is_floating(target.dtype())
             ? loss_of_probabilities(input, target, options)
             : loss_of_classes(input, target, LogSoftmax(input, class_axis(input)), options);
}

std::tuple<Tensor, Tensor> ctc_loss(const Tensor& log_probs, const Tensor& targets,
                                    const std::vector<int64_t>& input_lengths,
                                    const std::vector<int64_t>& target_lengths, int64_t blank,
                                    Reduction reduction, bool zero_infinity) {
  const auto [losses, log_alpha] =
      ops::ctc_forward(widen(log_probs), targets, input_lengths, target_lengths, blank,
                       reduction == Reduction::mean);
  return {reduced(zero_infinity ? ops::where(ops::equal(losses, kInfinity), 0, losses) : losses,
                  reduction, log_probs.dtype()),
          as(log_alpha, log_probs.dtype())};
}

}  // namespace opdock::composites
