// The definition of `attention`. It checks every call, and runs where no kernel takes one.
#include <limits>

#include "composites.hpp"
#include "plugins/composite/attention/problem.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

constexpr double kHiddenScore = -std::numeric_limits<double>::infinity();

void check_precision(const Tensor& query, const Tensor& other, std::string_view name) {
  if (other && (other.dtype() == float64) != (query.dtype() == float64)) {
    fail(OD_INVALID_TYPE, "query is ", query.dtype(), " and ", name, " is ", other.dtype(),
         ": both or neither must be float64");
  }
}

/// With four axes, or null if nothing is hidden.
Tensor hidden_scores(const Tensor& mask, const Tensor& bounds, const Dims& scores) {
  Tensor masked = mask ? ops::broadcast_to(mask, scores) : Tensor();
  if (!bounds) {
    return masked;
  }
  require(bounds.rank() == 3 && (bounds.size(0) == 1 || bounds.size(0) == scores[0]) &&
              bounds.size(1) == scores[2] && bounds.size(2) == 2,
          "bounds is ", bounds.sizes(), ", and must be [", scores[0], " or 1, ", scores[2], ", 2]");
  const Tensor pairs = ops::expand_dims(bounds, 1);
  const Tensor keys = ops::iota(scores[3]);
  const Tensor outside =
      ops::logical_or(keys < ops::slice_axis(pairs, 3, 0, 1), keys >= ops::slice_axis(pairs, 3, 1));
  return masked ? ops::logical_or(masked, outside) : ops::broadcast_to(outside, scores);
}

/// 1 for each weight that is kept, and 0 for the others.
Tensor unpacked_bits(const Tensor& bytes, const Dims& scores) {
  const int64_t row_bytes = (scores[3] + 7) / 8;
  require_broadcasts(bytes, with_size(scores, 3, row_bytes), "kept_bits");
  const Tensor places = Tensor::from<uint8_t>({1, 2, 4, 8, 16, 32, 64, 128}).as_constant();
  const Tensor shifted = ops::floor_divide(
      ops::expand_dims(ops::broadcast_to(bytes, with_size(scores, 3, row_bytes)), 4), places);
  const Tensor bits = shifted - (ops::floor_divide(shifted, 2) * 2);
  return ops::slice_axis(ops::reshape(bits, with_size(scores, 3, 8 * row_bytes)), 3, 0, scores[3]);
}

/// The product of each head with the one of `shared` that its group has.
Tensor grouped_product(const Tensor& heads, const Tensor& shared) {
  const int64_t rows = heads.size(1) / shared.size(1) * heads.size(2);
  const Tensor groups = ops::reshape(heads, {heads.size(0), shared.size(1), rows, heads.size(3)});
  return ops::reshape(ops::matmul(groups, as(shared, heads.dtype())),
                      with_size(heads.sizes(), 3, shared.size(3)));
}

/// [batch, key heads, keys, 1]: whether any query sees the key.
Tensor seen_keys(const Tensor& hidden, int64_t key_heads) {
  const Tensor by_head = ops::any(ops::logical_not(hidden), 2);
  const Dims groups{hidden.size(0), key_heads, hidden.size(1) / key_heads, hidden.size(3)};
  return ops::expand_dims(ops::any(ops::reshape(by_head, groups), 2), 3);
}

}  // namespace

Dims check_heads(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& pages) {
  require(query.rank() == 4 && key.rank() == 4 && value.rank() == 4,
          "query, key and value must be [batch, heads, length, features]");
  require((pages || key.size(0) == query.size(0)) && key.size(3) == query.size(3) &&
              key.size(1) > 0 && query.size(1) % key.size(1) == 0,
          "key is ", key.sizes(), ", which does not suit query's shape ", query.sizes(),
          ", as [batch, heads, length, features]");
  require(value.sizes().slice(0, 3) == key.sizes().slice(0, 3), "value is ", value.sizes(),
          " and key is ", key.sizes(), ": only their features may differ");
  require(!pages || (pages.rank() == 2 && pages.size(0) == query.size(0)),
          "the table of pages needs a row for each of the ", query.size(0), " sequences");
  return with_size(query.sizes(), 3, product({key.size(2), pages ? pages.size(1) : 1}));
}

std::tuple<Tensor, Tensor, Tensor> attention(const Tensor& query, const Tensor& key,
                                             const Tensor& value, const Tensor& bias, double scale,
                                             const Tensor& mask, const Tensor& bounds,
                                             const Tensor& pages, const Tensor& kept_bits,
                                             bool return_statistics) {
  const Dims sizes = check_heads(query, key, value, pages);
  check_precision(query, key, "key");
  check_precision(query, value, "value");
  check_precision(query, bias, "bias");
  require_broadcasts(bias, sizes, "bias");
  require_broadcasts(mask, sizes, "mask");
  const Tensor hidden = hidden_scores(mask, bounds, sizes);
  const Tensor seen = hidden ? seen_keys(hidden, key.size(1)) : Tensor();
  Tensor keys = key;
  Tensor values = value;
  if (pages) {
    const Dims by_page{sizes[0], key.size(1), pages.size(1), key.size(2)};
    const Tensor is_used = seen ? ops::any(ops::reshape(seen, by_page), {1, 3}) : Tensor();
    keys = unpaged(key, pages, is_used);
    values = unpaged(value, pages, is_used);
  }

  Tensor scores = grouped_product(widen(query) * scale, ops::transpose(keys, {0, 1, 3, 2}));
  scores = bias ? scores + widen(bias) : scores;
  if (hidden) {
    scores = ops::where(hidden, kHiddenScore, scores);
    // The unused part of a cache may hold anything, and a weight of 0 does not cancel NaN.
    values = ops::where(seen, values, 0);
  }
  const Tensor peaks = ops::amax(scores, 3, true, kHiddenScore);
  const Tensor weights = ops::exp(scores - ops::where(peaks <= kHiddenScore, 0, peaks));
  const Tensor sums = ops::sum(weights, 3, true);
  const Tensor totals =
      grouped_product(kept_bits ? weights * unpacked_bits(kept_bits, sizes) : weights, values);
  const Tensor output = as(totals / ops::where(sums <= 0, 1, sums), query.dtype());
  if (!return_statistics) {
    return {output, Tensor(), Tensor()};
  }
  return {output, ops::squeeze(ops::where(sums >= 0, peaks, sums), 3), ops::squeeze(sums, 3)};
}

}  // namespace opdock::composites
