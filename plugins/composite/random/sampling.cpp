// Drawing indices.
#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/limits.hpp"
#include "plugins/composite/random/seeds.hpp"

namespace opdock::composites {
namespace {

Seed unless_minus_one(int64_t seed) { return seed < 0 ? Seed() : seed; }

Tensor random_order(int64_t count, Seed seed, int64_t stream) {
  return std::get<1>(
      ops::stable_sort(ops::random_integers(count, UINT64_MAX, seed_argument(seed), stream)));
}

Tensor sample(const Tensor& given, int64_t count, bool replacement, Seed seed, int64_t stream) {
  require(given.rank() == 1 || given.rank() == 2,
          "the weights must be a vector or a matrix, and their shape is ", given.view().sizes());
  const Tensor largest = ops::amax(given, -1, true, 0);
  ops::require_all(ops::logical_and(ops::amin(given, -1, true, 0) >= 0, ops::isfinite(largest)),
                   "the weights must be finite and not negative");
  ops::require_all(largest > 0, "the weights of each row must not all be zero");
  // In float64 itself they are scaled, so that their sum cannot overflow.
  const Tensor weights = given.dtype() == float64 ? given / largest : as(given, float64);
  if (!replacement) {
    ops::require_all(ops::sum(given > 0, -1) >= count,
                     "without replacement, each row needs as many positive weights as samples");
    // A race: each index arrives after an exponential time whose rate is its weight.
    const Tensor times =
        -ops::log1p(-ops::random_uniform(given.sizes(), float64, seed_argument(seed), stream));
    const Tensor arrivals = ops::where(given > 0, ops::minimum(times / weights, 1e308), kInfinity);
    return std::get<1>(ops::sorted_part(arrivals, -1, 0, count));
  }
  // Rounding must not give a weight of zero an interval of its own.
  const Tensor ends =
      ops::scan(ops::where(given > 0, ops::cumsum(weights, -1), 0), ScanOperation::max, -1);
  const Tensor drawn = ops::random_uniform(with_size(given.sizes(), given.rank() - 1, count),
                                           float64, seed_argument(seed), stream);
  return ops::search_sorted(ends, drawn * ops::slice_axis(ends, -1, -1), true);
}

}  // namespace

Tensor multinomial(const Tensor& input, int64_t num_samples, bool replacement, Seed seed) {
  const Tensor indices = sample(input, num_samples, replacement, seed, 0);
  return narrow_indices(indices, input.size(-1));
}

Tensor multinomial_with_replacement(const Tensor& x, int64_t seed, int64_t offset,
                                    int64_t numsamples, bool replacement) {
  return sample(x, numsamples, replacement, unless_minus_one(seed), offset);
}

Tensor randperm(int64_t n, int64_t seed, int64_t offset, DType dtype) {
  require_integers_fit(0, n - 1, dtype, "the integers");
  return as(random_order(n, unless_minus_one(seed), offset), dtype);
}

Tensor shuffle(const Tensor& x, Seed seed) {
  return x.rank() == 0 ? ops::copy(x) : ops::gather(x, random_order(x.size(0), seed, 0), 0);
}

}  // namespace opdock::composites
