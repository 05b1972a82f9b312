// Losses that ask for a margin between scores.
#include <limits>

#include "composites.hpp"
#include "plugins/composite/losses/terms.hpp"

namespace opdock::composites {
namespace {

void require_signs(const Tensor& target, const Dims& sizes, std::string_view name) {
  require_shape(target, sizes, name);
  ops::require_all(ops::equal(ops::abs(target), 1), text(name, " must hold only 1 and -1"));
}

void require_scores(const Tensor& input) {
  require(input.rank() == 1 || input.rank() == 2,
          "input must be a vector or a matrix, and its shape is ", input.view().sizes());
}

/// For each class, how often a row of the target lists it before its first -1.
Tensor times_listed(const Tensor& target, DType dtype) {
  const Tensor is_listed = ops::scan(target >= 0, ScanOperation::min, -1);
  return ops::scatter_along(ops::zeros(target.sizes(), dtype), ops::maximum(target, 0),
                            as(is_listed, dtype), -1, Combination::add);
}

}  // namespace

Tensor hinge_embedding_loss(const Tensor& inputs, const Tensor& targets, double margin,
                            Reduction reduction) {
  require_signs(targets, inputs.sizes(), "targets");
  const Tensor distances = widen(inputs);
  return reduced(ops::where(targets > 0, distances, ops::relu(margin - distances)), reduction,
                 inputs.dtype());
}

Tensor cosine_embedding_loss(const Tensor& input1, const Tensor& input2, const Tensor& target,
                             double margin, Reduction reduction) {
  require(margin >= -1 && margin <= 1, "margin must be from -1 to 1, not ", margin);
  require_shape(input2, input1.sizes(), "input2");
  const Tensor cosines = ops::cosine_similarity(widen(input1), widen(input2), class_axis(input1),
                                                std::numeric_limits<double>::min());
  require_signs(target, cosines.sizes(), "target");
  return reduced(ops::where(target > 0, 1 - cosines, ops::relu(cosines - margin)), reduction,
                 input1.dtype());
}

Tensor margin_ranking_loss(const Tensor& input1, const Tensor& input2, const Tensor& target,
                           double margin, Reduction reduction) {
  require_shape(input2, input1.sizes(), "input2");
  require_shape(target, input1.sizes(), "target");
  return reduced(ops::relu(margin - ((widen(input1) - input2) * target)), reduction,
                 input1.dtype());
}

Tensor soft_margin_loss(const Tensor& input, const Tensor& target, Reduction reduction) {
  require_shape(target, input.sizes(), "target");
  return reduced(-ops::logsigmoid(widen(input) * target), reduction, input.dtype());
}

Tensor triplet_margin_loss(const Tensor& anchor, const Tensor& positive, const Tensor& negative,
                           const Operand& margin, double p, double eps, bool swap,
                           Reduction reduction) {
  require(p >= 0, "p must be at least 0, not ", p);
  const Dims sizes = broadcast(broadcast(anchor.sizes(), positive.sizes()), negative.sizes());
  const int first = sizes.size() > 1 ? 1 : 0;
  const auto samples = [&](const Tensor& tensor) {
    return ops::reshape(ops::broadcast_to(tensor, sizes),
                        sizes.slice(0, first).append(Dims{product(sizes.from(first))}));
  };
  const auto distance = [&](const Tensor& from, const Tensor& to) {
    return ops::norm((widen(samples(from)) - samples(to)) + eps, p, -1);
  };
  const Tensor far = swap ? ops::minimum(distance(anchor, negative), distance(positive, negative))
                          : distance(anchor, negative);
  return reduced(
      ops::relu((distance(anchor, positive) - far) + single_value(margin, far.dtype(), "margin")),
      reduction, anchor.dtype());
}

Tensor multi_margin_loss(const Tensor& input, const Tensor& target, int64_t p, double margin,
                         const Tensor& weight, Reduction reduction) {
  require(p == 1 || p == 2, "p must be 1 or 2, not ", p);
  require_scores(input);
  const int64_t count = input.size(-1);
  require_class_weights(weight, count);
  const Tensor classes = per_sample(target, input);
  require_classes(classes, count, "target");
  const Tensor chosen = widen(ops::gather_elements(input, -1, classes));
  const Tensor excess = ops::relu((widen(input) - chosen) + margin);
  const Tensor places = positions(count, 0, 1);
  const Tensor terms = ops::where(ops::equal(places, as(classes, places.dtype())), 0,
                                  p == 1 ? excess : ops::square(excess));
  const Tensor factor = weight ? ops::gather(weight, ops::squeeze(classes, -1), 0) : weight;
  return reduced(weighted(ops::mean(terms, -1), factor), reduction, input.dtype());
}

// Once the targets' scores are lowered by 1 and all are sorted, a pair's term is the sum of the
// gaps between the two. So each gap counts once for each target below it and other class above it,
// which takes C log C steps where the pairs would take C².
Tensor multilabel_margin_loss(const Tensor& input, const Tensor& target, Reduction reduction) {
  require_scores(input);
  require_shape(target, input.sizes(), "target");
  const int64_t count = input.size(-1);
  ops::require_all(ops::logical_and(target >= -1, target < count),
                   text("target must hold -1 or classes from 0 to ", count - 1));
  const DType dtype = widened(input.dtype());
  const Tensor listed = times_listed(target, dtype);
  const auto [scores, order] = ops::stable_sort(widen(input) - as(listed > 0, dtype));
  const Tensor targets = ops::gather_elements(listed, -1, order);
  const Tensor others = ops::cumsum(as(ops::equal(targets, 0), dtype), -1);
  const auto lower = [](const Tensor& rows) { return ops::slice_axis(rows, -1, 0, -1); };
  const Tensor pairs =
      lower(ops::cumsum(targets, -1)) * (ops::slice_axis(others, -1, -1) - lower(others));
  const Tensor upper = ops::slice_axis(scores, -1, 1);
  const Tensor gaps = ops::where(ops::equal(upper, lower(scores)), 0, upper - lower(scores));
  const Tensor terms = ops::where(ops::isnan(upper), upper, weighted(gaps, pairs));
  return reduced(ops::sum(terms, -1) / count, reduction, input.dtype());
}

}  // namespace opdock::composites
