// Drawing classes and elements.
#include <cmath>

#include "composites.hpp"
#include "plugins/composite/limits.hpp"
#include "plugins/composite/losses/terms.hpp"
#include "plugins/composite/random/seeds.hpp"

namespace opdock::composites {
namespace {

Int unless_zero(int64_t seed) { return seed == 0 ? Int() : Int(seed); }

/// The distinct classes in order, each less the number of those before it, and then INT64_MAX.
Tensor kept_before_each(const Tensor& classes) {
  const Tensor sorted = std::get<0>(ops::stable_sort(ops::reshape(as(classes, int64), -1)));
  const Tensor is_new = ops::diff(sorted, 1, 0, ops::full(1, -1)) > 0;
  const Tensor kept = ops::where(is_new, sorted - (ops::cumsum(is_new, 0) - 1), INT64_MAX);
  return std::get<0>(ops::stable_sort(kept));
}

void check_true_classes(const Tensor& classes, int64_t each, int64_t range) {
  require(classes.rank() == 2 && classes.size(1) == each, "true_classes must have shape [N, ", each,
          "], as num_true says, not ", classes.sizes());
  require_integers_fit(0, range - 1, classes.dtype(), "the classes");
  require_classes(classes, range, "true_classes");
}

void require_enough(int64_t count, bool distinct, int64_t available) {
  require(!distinct || available >= count, "num_sampled is ", count, ", and there are only ",
          available, " classes to draw from");
}

}  // namespace

std::tuple<Tensor, Tensor> choice_with_mask(const Tensor& input_x, int64_t count, Seed seed) {
  require_rank(input_x, 1, "input_x");
  const Tensor flat = ops::reshape(input_x, -1);
  const Tensor total = ops::sum(flat);
  const Tensor ranks =
      std::get<0>(ops::random_classes(total, count, true, false, seed_argument(seed)));
  const Tensor is_valid = ops::iota(count) < total;
  Tensor places = ops::where(is_valid, ops::search_sorted(ops::cumsum(flat, 0), ranks, true), 0);
  std::vector<Tensor> coordinates(input_x.rank());
  for (int axis = input_x.rank() - 1; axis >= 0; --axis) {
    const int64_t size = std::max<int64_t>(input_x.size(axis), 1);
    coordinates[axis] = narrow_indices(ops::floor_mod(places, size), size);
    places = ops::floor_divide(places, size);
  }
  return {ops::stack(coordinates, 1), is_valid};
}

Tensor random_categorical(const Tensor& logits, int64_t num_sample, int64_t seed, DType dtype) {
  require(logits.rank() == 2, "logits must be a matrix, and its shape is ", logits.view().sizes());
  require_integers_fit(0, logits.size(1) - 1, dtype, "the classes");
  const Tensor peak = widen(ops::amax(logits, 1, true, -kInfinity));
  ops::require_all(ops::isfinite(peak),
                   "each row of logits needs a finite largest one, and no NaN");
  const Tensor weights = ops::exp(widen(logits) - peak);
  return as(ops::multinomial(weights, num_sample, true, unless_zero(seed)), dtype);
}

std::tuple<Tensor, Tensor, Tensor> uniform_candidate_sampler(const Tensor& true_classes,
                                                             int64_t num_true, int64_t num_sampled,
                                                             bool unique, int64_t range_max,
                                                             int64_t seed,
                                                             bool remove_accidental_hits) {
  check_true_classes(true_classes, num_true, range_max);
  require_enough(num_sampled, unique, range_max);
  const Tensor gaps = remove_accidental_hits ? kept_before_each(true_classes) : Tensor();
  const Tensor end = gaps ? range_max - ops::sum(gaps < INT64_MAX) : ops::full({}, range_max);
  if (gaps) {
    ops::require_all(end >= (unique ? num_sampled : 1),
                     "too few classes are left once the true ones are removed");
  }
  Tensor classes =
      std::get<0>(ops::random_classes(end, num_sampled, unique, false, unless_zero(seed)));
  if (gaps) {
    // Each draw moves up by the number of removed classes that come before it.
    classes = classes + ops::search_sorted(gaps, classes, true);
  }
  const double expected = static_cast<double>(num_sampled) / static_cast<double>(range_max);
  return {as(classes, true_classes.dtype()), ops::full(true_classes.sizes(), expected, float32),
          ops::full(num_sampled, expected, float32)};
}

std::tuple<Tensor, Tensor, Tensor> log_uniform_candidate_sampler(const Tensor& true_classes,
                                                                 int64_t num_true,
                                                                 int64_t num_sampled, bool unique,
                                                                 int64_t range_max, int64_t seed) {
  check_true_classes(true_classes, num_true, range_max);
  require_enough(num_sampled, unique, range_max);
  const double log_range = std::log1p(static_cast<double>(range_max));
  Tensor drawn;
  Tensor draws;
  std::tie(drawn, draws) =
      ops::random_classes(ops::full({}, range_max), num_sampled, unique, true, unless_zero(seed));
  const auto expected = [&](const Tensor& classes) {
    const Tensor chance = ops::log1p(1 / (as(classes, float64) + 1)) / log_range;
    return as(ops::where(ops::equal(draws, num_sampled), chance * num_sampled,
                         -ops::expm1(ops::log1p(-chance) * draws)),
              float32);
  };
  return {as(drawn, true_classes.dtype()), expected(true_classes), expected(drawn)};
}

}  // namespace opdock::composites
