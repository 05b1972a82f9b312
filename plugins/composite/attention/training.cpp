// The attention ops for training: packed sequences, position biases and dropout.
#include <algorithm>

#include "composites.hpp"
#include "plugins/composite/attention/bounds.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

/// The values of `pse_type`.
enum class Encoding : uint8_t { after_scaling, before_scaling, slopes, slopes_of_roots };

struct Training {
  Tensor query;
  Tensor key;
  Tensor value;
  int64_t heads;
  HeadLayout layout;
  double scale;
  Sparsity sparsity;
  const Lengths& prefix;
  const Lengths& query_ends;
  const Lengths& key_ends;
  double keep_prob;
  Tensor drop_mask{};
  Tensor pse{};
  std::string_view pse_name{};
  Encoding encoding = Encoding::after_scaling;
  /// For slopes: the first key's position less the first query's.
  double key_lead = 0;
  bool wants_statistics = false;
};

struct Dropout {
  /// A vector, with each row of each sequence in whole bytes. It is null without dropout.
  Tensor bits{};
  Tensor seed{};
  Tensor offset{};
};

std::vector<Span> packed_spans(const Lengths& ends, int64_t total, std::string_view name) {
  require(ends.has_value(), "the layout TND needs ", name);
  require(std::ranges::is_sorted(*ends) && (ends->empty() ? 0 : ends->back()) == total, name,
          " must be running totals that end at ", total);
  std::vector<Span> spans;
  int64_t first = 0;
  for (const int64_t end : *ends) {
    spans.push_back({first, end - first});
    first = end;
  }
  return spans;
}

std::vector<Sequence> sequences_of(const Training& call, const Tensor& query, const Tensor& key) {
  std::vector<Sequence> sequences;
  if (call.layout == HeadLayout::TND) {
    const auto queries = packed_spans(call.query_ends, query.size(2), "actual_seq_qlen");
    const auto keys = packed_spans(call.key_ends, key.size(2), "actual_seq_kvlen");
    require(queries.size() == keys.size(), "actual_seq_qlen has ", queries.size(),
            " sequences, and actual_seq_kvlen has ", keys.size());
    std::ranges::transform(queries, keys, std::back_inserter(sequences),
                           [](Span own, Span others) { return Sequence{own, others}; });
  } else {
    require(!call.query_ends && !call.key_ends,
            "actual_seq_qlen and actual_seq_kvlen are only for the layout TND");
    sequences.assign(query.size(0), {{0, query.size(2)}, {0, key.size(2)}});
  }
  require(!call.prefix || call.sparsity.mode == 5, "prefix is only for sparse_mode 5, not ",
          call.sparsity.mode);
  if (call.sparsity.mode == 5) {
    require(call.prefix && call.prefix->size() == sequences.size(),
            "sparse_mode 5 needs a prefix for each of the ", sequences.size(), " sequences");
    for (size_t index = 0; index < sequences.size(); ++index) {
      sequences[index].prefix = (*call.prefix)[index];
      require(sequences[index].prefix <= sequences[index].keys.count, "prefix holds ",
              sequences[index].prefix, " for a sequence of ", sequences[index].keys.count, " keys");
    }
  }
  return sequences;
}

/// The scores of the sequences as a padded batch.
Dims padded_scores(const Training& call, const AttentionProblem& problem) {
  if (call.layout != HeadLayout::TND) {
    return with_size(problem.query.sizes(), 3, problem.key_count());
  }
  Dims sizes{std::ssize(problem.sequences), call.heads, 0, 0};
  for (const Sequence& sequence : problem.sequences) {
    sizes[2] = std::max(sizes[2], sequence.queries.count);
    sizes[3] = std::max(sizes[3], sequence.keys.count);
  }
  return sizes;
}

/// A view whose element (i, j) is that at j - i + queries - 1 along the table's last axis.
Tensor along_diagonals(const Tensor& table, int64_t keys) {
  return ops::slice_axis(ops::sliding_windows(table, 2, keys), 2, {}, {}, -1);
}

Tensor bias_from_slopes(const Training& call, const Dims& scores) {
  require(call.pse.rank() >= 1, "with this pse_type, pse must be [B, N] or [N]");
  require_broadcasts(call.pse, scores.slice(0, 2), "with this pse_type, pse");
  const Tensor slopes = as(call.pse, widened(call.query.dtype()));
  const Tensor distances = ops::abs(ops::iota(scores[2] + scores[3] - 1, float64) +
                                    (call.key_lead - static_cast<double>(scores[2] - 1)));
  const Tensor penalties = call.encoding == Encoding::slopes ? distances : ops::sqrt(distances);
  return along_diagonals(
      -ops::reshape(slopes, {-1, slopes.size(-1), 1}) * as(penalties, slopes.dtype()), scores[3]);
}

/// With four axes, or null. ALiBi's is a view, of memory that is linear in the length.
Tensor bias_of(const Training& call, const AttentionProblem& problem, const Dims& scores) {
  if (!call.pse || scores.contains(0)) {
    return {};
  }
  if (call.encoding >= Encoding::slopes) {
    return bias_from_slopes(call, scores);
  }
  const auto scaled = [&](const Tensor& terms) {
    const Tensor suited = in_precision_of(call.query, terms);
    return call.encoding == Encoding::before_scaling && call.scale != 1 ? widen(suited) * call.scale
                                                                        : suited;
  };
  constexpr int64_t kCompressedRows = 1024;
  if (call.pse.rank() != 4 || call.pse.size(2) != kCompressedRows || scores[2] <= kCompressedRows) {
    require_broadcasts(call.pse, scores, call.pse_name);
    return scaled(call.pse);
  }
  const auto is_square = [](const Sequence& each) { return each.queries.count == each.keys.count; };
  require((call.sparsity.mode == 2 || call.sparsity.mode == 3) &&
              std::ranges::all_of(problem.sequences, is_square) && call.pse.size(3) == scores[3],
          call.pse_name,
          " has only the last 1024 rows, which needs sparse_mode 2 or 3, and as many "
          "queries and columns as keys");
  require_broadcasts(call.pse, with_size(scores, 2, kCompressedRows), call.pse_name);
  // ALiBi depends on the distance alone, and the last row has every distance.
  const Tensor last = scaled(ops::index_axis(call.pse, 2, -1));
  const Tensor unseen = virtual_zeros(with_size(last.sizes(), 2, scores[3] - 1), last.dtype());
  return along_diagonals(ops::cat({last, unseen}, 2), scores[3]);
}

Dims bytes_for(const Dims& scores) { return with_size(scores, 3, (scores[3] + 7) / 8); }

Dims scores_of(const Sequence& sequence, int64_t heads) {
  return {1, heads, sequence.queries.count, sequence.keys.count};
}

Dropout dropout_of(const Training& call, const AttentionProblem& problem, const Dims& scores) {
  require(call.keep_prob > 0 && call.keep_prob <= 1,
          "keep_prob must be above 0 and at most 1, not ", call.keep_prob);
  if (call.keep_prob == 1) {
    require(!call.drop_mask, "drop_mask needs a keep_prob below 1");
    return {};
  }
  int64_t bytes = 0;
  for (const Sequence& sequence : problem.sequences) {
    require(!call.drop_mask || call.layout != HeadLayout::TND || sequence.keys.count % 8 == 0,
            "in the layout TND, drop_mask needs each sequence's keys to be a multiple of 8");
    bytes += product(bytes_for(scores_of(sequence, call.heads)));
  }
  if (!call.drop_mask) {
    const auto [bits, seed, offset] = ops::random_bits({bytes}, call.keep_prob);
    return {bits, seed, offset};
  }
  require_shape(call.drop_mask, call.layout == HeadLayout::TND ? Dims{bytes} : bytes_for(scores),
                "drop_mask");
  return {ops::reshape(call.drop_mask, {bytes})};
}

/// Packed sequences one by one, for operands that are laid out for each of them.
Attended attend_each(AttentionProblem packed, const Dims& scores) {
  const std::vector<Sequence> sequences = packed.sequences;
  for (Sequence& sequence : packed.sequences) {
    sequence.keys.first = 0;  // Each call has only its own keys.
  }
  const Tensor bounds = bounds_of(packed);
  std::vector<Attended> parts;
  Span bytes{0, 0};
  for (const Sequence& sequence : sequences) {
    const auto corner = [&](const Tensor& padded) {
      if (!padded) {
        return padded;
      }
      const Tensor own = part_of(ops::broadcast_to(padded, scores), 0, {std::ssize(parts), 1});
      return part_of(part_of(own, 2, {0, sequence.queries.count}), 3, {0, sequence.keys.count});
    };
    AttentionProblem one{.query = part_of(packed.query, 2, sequence.queries),
                         .key = part_of(packed.key, 2, sequence.keys),
                         .value = part_of(packed.value, 2, sequence.keys),
                         .scale = packed.scale,
                         .wants_statistics = packed.wants_statistics,
                         .bias = corner(packed.bias),
                         .mask = corner(packed.mask)};
    if (packed.kept_bits) {
      const Dims sizes = bytes_for(scores_of(sequence, scores[1]));
      bytes = {bytes.end(), product(sizes)};
      one.kept_bits = ops::reshape(part_of(packed.kept_bits, 0, bytes), sizes);
    }
    parts.push_back(attend_within(one, is_unbounded(sequence, packed.band)
                                           ? Tensor()
                                           : part_of(bounds, 1, sequence.queries)));
  }
  return joined(parts, 2);
}

/// The output is in the call's layout.
std::pair<Attended, Dropout> train(const Training& call) {
  const Tensor query = split_heads(call.query, call.layout, call.heads, "query");
  const Tensor key = split_heads(call.key, call.layout, 0, "key", query.size(3));
  AttentionProblem problem{// Dropout scales the output afterwards, which must not round twice.
                           .query = call.keep_prob < 1 ? widen(query) : query,
                           .key = key,
                           .value = split_heads(call.value, call.layout, key.size(1), "value"),
                           .scale = call.scale,
                           .band = call.sparsity.band(5),
                           .sequences = sequences_of(call, query, key),
                           .wants_statistics = call.wants_statistics};
  const Dims scores = padded_scores(call, problem);
  const Dropout dropout = dropout_of(call, problem, scores);
  problem.bias = bias_of(call, problem, scores);
  problem.mask = call.sparsity.hidden();
  require_broadcasts(problem.mask, scores, "the mask");
  const bool is_one_by_one = call.layout == HeadLayout::TND && !problem.sequences.empty() &&
                             (problem.bias || problem.mask || dropout.bits);
  if (dropout.bits && scores[0] > 0) {
    problem.kept_bits =
        is_one_by_one ? dropout.bits : ops::reshape(dropout.bits, bytes_for(scores));
  }
  Attended result = is_one_by_one ? attend_each(problem, scores) : attend(problem);
  if (dropout.bits) {
    result.output = as(result.output / call.keep_prob, query.dtype());
  }
  result.output = merge_heads(result.output, call.layout);
  return {result, dropout};
}

}  // namespace

Tensor flash_attention_score(const Tensor& query, const Tensor& key, const Tensor& value,
                             int64_t head_num, const Tensor& real_shift, const Tensor& drop_mask,
                             const Tensor& padding_mask, const Tensor& attn_mask,
                             const Lengths& prefix, const Lengths& actual_seq_qlen,
                             const Lengths& actual_seq_kvlen, double keep_prob, double scalar_value,
                             int64_t pre_tokens, int64_t next_tokens, int64_t /*inner_precise*/,
                             HeadLayout input_layout, int64_t sparse_mode) {
  require_reserved(padding_mask, "padding_mask");
  return train({.query = query,
                .key = key,
                .value = value,
                .heads = head_num,
                .layout = input_layout,
                .scale = scalar_value,
                .sparsity = {sparse_mode, pre_tokens, next_tokens, attn_mask},
                .prefix = prefix,
                .query_ends = actual_seq_qlen,
                .key_ends = actual_seq_kvlen,
                .keep_prob = keep_prob,
                .drop_mask = drop_mask,
                .pse = real_shift,
                .pse_name = "real_shift"})
      .first.output;
}

std::tuple<Tensor, Tensor, Tensor, Tensor, Tensor, Tensor, Tensor> speed_fusion_attention(
    const Tensor& query, const Tensor& key, const Tensor& value, int64_t head_num,
    HeadLayout input_layout, const Tensor& pse, const Tensor& padding_mask,
    const Tensor& atten_mask, double scale, double keep_prob, int64_t pre_tokens,
    int64_t next_tokens, int64_t /*inner_precise*/, const Lengths& prefix,
    const Lengths& actual_seq_qlen, const Lengths& actual_seq_kvlen, int64_t sparse_mode,
    bool /*gen_mask_parallel*/, bool /*sync*/, int64_t pse_type, const Lengths& q_start_idx,
    const Lengths& kv_start_idx) {
  require_reserved(padding_mask, "padding_mask");
  require(pse_type <= 3, "pse_type must be from 0 to 3, not ", pse_type);
  require(pse || pse_type < 2, "pse_type ", pse_type, " needs the slopes in pse");
  const auto start = [](const Lengths& one) { return one ? static_cast<double>(one->front()) : 0; };
  const auto [result, dropout] =
      train({.query = query,
             .key = key,
             .value = value,
             .heads = head_num,
             .layout = input_layout,
             .scale = scale,
             .sparsity = {sparse_mode, pre_tokens, next_tokens, atten_mask},
             .prefix = prefix,
             .query_ends = actual_seq_qlen,
             .key_ends = actual_seq_kvlen,
             .keep_prob = keep_prob,
             .pse = pse,
             .pse_name = "pse",
             .encoding = static_cast<Encoding>(pse_type),
             .key_lead = start(kv_start_idx) - start(q_start_idx),
             .wants_statistics = true});
  const auto repeated = [&](const Tensor& statistic) {
    const Tensor rows = input_layout == HeadLayout::TND
                            ? ops::transpose(ops::squeeze(statistic, 0), {1, 0})
                            : statistic;
    return ops::copy(ops::broadcast_to(ops::expand_dims(rows, -1), rows.sizes().append(Dims{8})));
  };
  const auto or_zero = [](const Tensor& state) { return state ? state : ops::zeros({}, int64); };
  return {result.output,
          repeated(result.peaks),
          repeated(result.sums),
          ops::zeros({0}, query.dtype()),
          or_zero(dropout.seed),
          or_zero(dropout.offset),
          ops::full({}, dropout.bits ? 8 * dropout.bits.count() : 0, int64)};
}

}  // namespace opdock::composites
