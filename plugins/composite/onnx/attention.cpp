#include <cmath>

#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/limits.hpp"

namespace opdock::composites {
namespace {

/// As [batch, heads, length, features], from that or from [batch, length, heads * features].
Tensor by_head(const Tensor& input, int64_t heads) {
  if (input.rank() == 4) {
    return input;
  }
  require(input.rank() == 3 && heads > 0 && input.size(2) % heads == 0, "an operand of shape ",
          input.sizes(), " cannot be split into ", heads, " heads");
  return ops::swapaxes(
      ops::reshape(input, spliced(input.sizes(), 2, 3, {heads, input.size(2) / heads})), 1, 2);
}

/// The inverse of `by_head`.
Tensor in_layout_of(const Tensor& input, const Tensor& heads) {
  return input.rank() == 4
             ? heads
             : ops::reshape(ops::swapaxes(heads, 1, 2),
                            {heads.size(0), heads.size(2), heads.size(1) * heads.size(3)});
}

/// What keeps queries from keys, as the arguments of `attention`.
struct Masking {
  Masking(const Tensor& mask, int64_t keys, DType dtype) {
    if (!mask) {
      return;
    }
    require_rank(mask, 1, "attn_mask");
    // The keys that a short mask leaves out are hidden.
    const Dims missing{0, std::max<int64_t>(keys - mask.size(-1), 0)};
    const bool is_bool = mask.dtype() == bool_;
    Tensor whole = is_bool ? ops::logical_not(mask) : as(mask, dtype);
    if (missing[1] > 0) {
      whole = ops::pad(whole, missing, PaddingMode::constant,
                       is_bool ? Scalar(true) : Scalar(-kInfinity));
    }
    (is_bool ? hidden : bias) = whole;
  }

  /// `ends` broadcasts to [batch, queries].
  void end_at(const Tensor& more) { ends = ends ? ops::minimum(ends, more) : more; }

  Tensor bounds(int64_t queries) const {
    if (!ends) {
      return {};
    }
    const Tensor last = ops::broadcast_to(ends, {ends.size(0), queries});
    return ops::stack({ops::zeros(last.sizes(), int64), last}, 2);
  }

  Tensor applied_to(Tensor scores) const {
    scores = bias ? scores + bias : scores;
    scores = hidden ? ops::where(hidden, -kInfinity, scores) : scores;
    if (!ends) {
      return scores;
    }
    const Tensor end = ops::reshape(ends, {ends.size(0), 1, ends.size(1), 1});
    return ops::where(ops::iota(scores.size(3)) >= end, -kInfinity, scores);
  }

  Tensor bias;
  Tensor hidden;
  Tensor ends;
};

Tensor for_each_query_head(const Tensor& cache, int64_t heads) {
  require(cache.size(1) > 0 && heads % cache.size(1) == 0, heads, " heads cannot share ",
          cache.size(1), " keys");
  return widen(ops::gather(cache, ops::floor_divide(ops::iota(heads), heads / cache.size(1)), 1));
}

/// In the order of OnnxScores.
std::array<Tensor, 4> score_stages(const Tensor& query, const Tensor& key, double scale,
                                   const Masking& masking, double softcap) {
  const Tensor keys = ops::swapaxes(for_each_query_head(key, query.size(1)), 2, 3);
  const Tensor products = ops::matmul(widen(query), keys) * scale;
  const Tensor capped = softcap > 0 ? ops::tanh(products / softcap) * softcap : products;
  const Tensor masked = masking.applied_to(capped);
  return {products, capped, masked, ops::where(ops::isneginf(masked), 0, ops::softmax(masked, -1))};
}

}  // namespace

std::tuple<Tensor, Tensor, Tensor, Tensor> onnx_attention(
    const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& mask,
    const Tensor& past_key, const Tensor& past_value, const Tensor& lengths,
    std::optional<double> scale, bool is_causal, int64_t query_heads, int64_t key_heads,
    double softcap, std::optional<OnnxScores> stage) {
  const auto after = [&](const Tensor& past, const Tensor& fresh) {
    return past ? ops::cat({past, by_head(fresh, key_heads)}, 2) : by_head(fresh, key_heads);
  };
  const Tensor queries = by_head(query, query_heads);
  const Tensor keys = after(past_key, key);
  const Tensor values = after(past_value, value);
  const double factor = scale.value_or(1 / std::sqrt(static_cast<double>(queries.size(3))));
  Masking masking(mask, keys.size(2), query.dtype());
  if (lengths) {
    require_shape(lengths, {queries.size(0)}, "nonpad_kv_seqlen");
    masking.end_at(ops::expand_dims(lengths, 1));
  }
  if (is_causal) {
    // The queries follow the past keys, or are the last of the keys that a sample has.
    const Tensor counts = ops::expand_dims(ops::iota(queries.size(2)), 0) + 1;
    masking.end_at(lengths && !past_key ? ops::maximum(counts + (masking.ends - queries.size(2)), 0)
                                        : counts + (past_key ? past_key.size(2) : 0));
  }
  std::array<Tensor, 4> stages;
  if (stage || softcap > 0) {
    stages = score_stages(queries, keys, factor, masking, softcap);
  }
  const Tensor output =
      softcap > 0 ? as(ops::matmul(stages.back(), for_each_query_head(values, queries.size(1))),
                       query.dtype())
                  : std::get<0>(ops::attention(queries, keys, values, masking.bias, factor,
                                               masking.hidden, masking.bounds(queries.size(2))));
  return {in_layout_of(query, output), keys, values,
          stage ? as(stages[static_cast<size_t>(*stage)], query.dtype()) : Tensor()};
}

Tensor onnx_rotary_embedding(const Tensor& input, const Tensor& cosines, const Tensor& sines,
                             const Tensor& positions, bool interleaved, int64_t rotated,
                             int64_t heads) {
  const Tensor features = widen(by_head(input, heads));
  const int64_t count = rotated == 0 ? features.size(3) : rotated;
  const auto factors = [&](const Tensor& cache) {
    const Tensor rows = positions ? ops::gather(cache, positions, 0) : cache;
    require(rows.rank() == 3 && 2 * rows.size(2) == count && count <= features.size(3),
            "a cache of shape ", cache.sizes(), " cannot turn ", count, " of ", features.size(3),
            " features");
    return ops::expand_dims(rows, 1);
  };
  const Tensor cosine = factors(cosines);
  const Tensor sine = factors(sines);
  const Tensor first =
      ops::slice_axis(features, 3, 0, interleaved ? count : count / 2, interleaved ? 2 : 1);
  const Tensor second =
      ops::slice_axis(features, 3, interleaved ? 1 : count / 2, count, interleaved ? 2 : 1);
  const Tensor pairs =
      ops::stack({(cosine * first) - (sine * second), (sine * first) + (cosine * second)},
                 interleaved ? 4 : 3);
  Tensor turned = ops::reshape(pairs, with_size(features.sizes(), 3, count));
  if (count < features.size(3)) {
    turned = ops::cat({turned, ops::slice_axis(features, 3, count)}, 3);
  }
  return in_layout_of(input, as(turned, input.dtype()));
}

}  // namespace opdock::composites
