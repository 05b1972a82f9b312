// The attention ops for inference: padded batches, and caches that are paged or in pieces.
#include <algorithm>

#include "composites.hpp"
#include "plugins/composite/attention/quantization.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

/// The used part of each sample along one axis.
struct Usage {
  /// Its start is negative if the padding leaves too little room.
  Span of(int64_t sample, int64_t batch, int64_t capacity) const {
    if (!counts || counts->empty()) {
      return {0, capacity};
    }
    require(counts->size() == 1 || std::ssize(*counts) == batch, name, " has ", counts->size(),
            " lengths, and there are ", batch, " sequences");
    const int64_t count = (*counts)[counts->size() == 1 ? 0 : sample];
    require(count <= capacity, name, " holds ", count, ", and there are only ", capacity,
            " places");
    return {padding ? capacity - count - std::max<int64_t>(*padding, 0) : 0, count};
  }

  bool is_left_padded() const { return padding && counts && !counts->empty(); }

  Lengths counts{};
  std::string_view name{};
  /// If there is one, the used part ends this far before the axis does.
  std::optional<int64_t> padding{};
};

struct Inference {
  /// Its heads are split.
  Tensor query;
  std::vector<Tensor> keys;
  std::vector<Tensor> values;
  int64_t key_heads;
  HeadLayout layout;
  double scale;
  Tensor bias;
  Sparsity sparsity;
  /// It changes how masks are read, and what too much padding gives.
  bool is_decoding = false;
  Usage used_queries{};
  Usage used_keys{};
  Tensor pages{};
  int64_t page_length = 0;
  Quantization quantization{};
  CacheScale key_scale{};
  CacheScale value_scale{};
  bool wants_statistics = false;
};

Tensor split_query(const Tensor& query, HeadLayout layout, int64_t heads, int64_t inner_precise) {
  require(layout != HeadLayout::TND, "the layout TND is only for the training ops");
  require(inner_precise <= 3, "inner_precise must be from 0 to 3, not ", inner_precise);
  return split_heads(query, layout, heads, "query");
}

Tensor split_cache(const Inference& call, const Tensor& cache, std::string_view name) {
  const int64_t heads = call.key_heads > 0 ? call.key_heads : call.query.size(1);
  if (call.query.dtype() == int8 && cache.dtype() != int8) {
    fail(OD_INVALID_TYPE, "query is int8, so ", name, " must be too, and it is ", cache.dtype());
  }
  if (!call.pages) {
    return split_heads(cache, call.layout, heads, name);
  }
  const Tensor pool =
      split_heads(cache, cache.rank() == 4 ? HeadLayout::BNSD : HeadLayout::BSH, heads, name);
  require(pool.size(2) == call.page_length, "block_size is ", call.page_length, ", and ", name,
          " is ", cache.sizes(), ", whose blocks have ", pool.size(2), " tokens");
  return pool;
}

/// With four axes. A mask of two or three has no axis for heads.
Tensor shaped_mask(const Inference& call) {
  Tensor mask = call.sparsity.hidden();
  if (!mask || mask.rank() == 4) {
    return mask;
  }
  require(mask.rank() == 2 || mask.rank() == 3, "the mask must have 2 to 4 axes, and it is ",
          mask.sizes());
  return ops::expand_dims(
      mask.rank() == 3 ? mask : ops::expand_dims(mask, call.is_decoding ? 1 : 0), 1);
}

/// Brings an axis to `size`, where only the first `needed` elements are read. Size 1 broadcasts.
Tensor fitted(const Tensor& tensor, int64_t axis, int64_t size, int64_t needed,
              std::string_view name) {
  if (!tensor || tensor.size(axis) == 1 || tensor.size(axis) == size) {
    return tensor;
  }
  const int64_t given = tensor.size(axis);
  require(given >= needed, name, " has ", given, " places along an axis where ", needed,
          " are used");
  if (given > size) {
    return ops::slice_axis(tensor, axis, 0, size);
  }
  const Dims missing = with_size(tensor.sizes(), axis, size - given);
  return ops::cat({tensor, virtual_zeros(missing, tensor.dtype())}, axis);
}

Sequence sequence_of(const Inference& call, int64_t sample, int64_t keys) {
  const int64_t batch = call.query.size(0);
  Sequence sequence{call.used_queries.of(sample, batch, call.query.size(2)),
                    call.used_keys.of(sample, batch, keys)};
  if (call.is_decoding && sequence.keys.first < 0) {
    sequence.keys = {0, 0};
  }
  require(sequence.queries.first >= 0, "query_padding_size leaves no room for sequence ", sample);
  require(sequence.keys.first >= 0, "kv_padding_size leaves no room for sequence ", sample);
  return sequence;
}

/// For the whole batch if the cache is one tensor, and otherwise for one sample.
Attended attend_piece(const Inference& call, AttentionProblem problem, int64_t piece) {
  const auto own = [&](const Tensor& tensor) {
    return call.keys.size() == 1 ? tensor : broadcast_part_of(tensor, 0, {piece, 1});
  };
  problem.query = own(problem.query);
  problem.key = split_cache(call, call.keys[piece], "key");
  problem.value = split_cache(call, call.values[piece], "value");
  const int64_t capacity = check_heads(problem.query, problem.key, problem.value, problem.pages)[3];
  for (int64_t sample = 0; sample < problem.query.size(0); ++sample) {
    problem.sequences.push_back(sequence_of(call, piece + sample, capacity));
  }
  const int64_t needed = problem.used_keys().end();
  problem.keep_keys({0, needed});
  const int64_t keys = problem.key_count();
  const int64_t queries = problem.query.size(2);
  const auto for_scores = [&](const Tensor& tensor, std::string_view name) {
    return fitted(fitted(own(tensor), 2, queries, queries, name), 3, keys, needed, name);
  };
  problem.bias = for_scores(problem.bias, "pse_shift");
  problem.mask = for_scores(problem.mask, "the mask");
  if (call.query.dtype() == int8) {
    require(!call.key_scale.scale && !call.value_scale.scale && !call.key_scale.offset &&
                !call.value_scale.offset,
            "an int8 query takes no antiquant scale or offset");
    return attend(problem);
  }
  const auto for_cache = [&](const CacheScale& given, const Tensor& cache, std::string_view name) {
    const CacheScale shaped = given.shaped(cache, call.query.size(0), name);
    return CacheScale{fitted(own(shaped.scale), 2, keys, needed, "an antiquant scale"),
                      fitted(own(shaped.offset), 2, keys, needed, "an antiquant offset"),
                      shaped.mode};
  };
  const CacheScale key = for_cache(call.key_scale, problem.key, "key");
  const CacheScale value = for_cache(call.value_scale, problem.value, "value");
  return key.scale || value.scale ? attend_scaled(problem, key, value) : attend(problem);
}

void check_caches(const Inference& call) {
  const int64_t batch = call.query.size(0);
  const int64_t pieces = std::ssize(call.keys);
  require(
      call.values.size() == call.keys.size() && (pieces == 1 || (pieces == batch && !call.pages)),
      "key and value have ", pieces, " and ", call.values.size(),
      " tensors. Both need one, or "
      "without block_table one for each of the ",
      batch, " sequences");
  if (call.pages) {
    require(call.pages.rank() == 2 && call.pages.size(0) == batch, "block_table is ",
            call.pages.sizes(), ", and needs a row for each of the ", batch, " sequences");
    require(!call.used_keys.padding && !call.used_queries.padding,
            "a paged cache takes no padding size");
  } else {
    require(call.page_length == 0, "block_size is ", call.page_length,
            ", which needs a block_table");
  }
}

/// The output is in the call's layout.
Attended infer(const Inference& call) {
  check_caches(call);
  const bool has_no_band = call.sparsity.mode == 0 &&
                           (call.used_queries.is_left_padded() || call.used_keys.is_left_padded());
  const AttentionProblem common{.query = call.quantization.real_query(call.query),
                                .scale = call.scale,
                                .band = has_no_band ? Band() : call.sparsity.band(4),
                                .wants_statistics = call.wants_statistics,
                                .bias = call.bias,
                                .mask = shaped_mask(call),
                                .pages = call.pages};
  for (const auto& [tensor, name] :
       {std::pair(common.bias, "pse_shift"), {common.mask, "the mask"}}) {
    if (tensor) {
      require_exact_rank(tensor, 4, name);
      require_broadcasts(tensor, call.query.sizes().slice(0, 2).append(tensor.sizes().from(2)),
                         name);
    }
  }
  std::vector<Attended> pieces;
  pieces.reserve(call.keys.size());
  for (int64_t piece = 0; piece < std::ssize(call.keys); ++piece) {
    pieces.push_back(attend_piece(call, common, piece));
  }
  Attended result = joined(pieces, 0);
  result.output =
      merge_heads(call.quantization.result(result.output, call.query.dtype()), call.layout);
  return result;
}

/// The key's or the value's part of tensors that hold both.
CacheScale one_of_both(const CacheScale& both, int64_t index) {
  const auto part = [&](const Tensor& tensor, std::string_view name) {
    require(!tensor || (tensor.rank() >= 1 && tensor.size(0) == 2), name,
            " must have a first axis of 2, for key and value");
    return tensor ? ops::index_axis(tensor, 0, index) : tensor;
  };
  return {part(both.scale, "antiquant_scale"), part(both.offset, "antiquant_offset"), both.mode};
}

}  // namespace

Tensor prompt_flash_attention(const Tensor& query, const Tensor& key, const Tensor& value,
                              const Tensor& attn_mask, const Lengths& actual_seq_lengths,
                              const Lengths& actual_seq_lengths_kv, const Tensor& pse_shift,
                              const Tensor& deq_scale1, const Tensor& quant_scale1,
                              const Tensor& deq_scale2, const Tensor& quant_scale2,
                              const Tensor& quant_offset2, int64_t num_heads, double scale_value,
                              int64_t pre_tokens, int64_t next_tokens, HeadLayout input_layout,
                              int64_t num_key_value_heads, int64_t sparse_mode,
                              int64_t inner_precise) {
  return infer(
             {.query = split_query(query, input_layout, num_heads, inner_precise),
              .keys = {key},
              .values = {value},
              .key_heads = num_key_value_heads,
              .layout = input_layout,
              .scale = scale_value,
              .bias = pse_shift,
              .sparsity = {sparse_mode, pre_tokens, next_tokens, attn_mask},
              .used_queries = {actual_seq_lengths, "actual_seq_lengths"},
              .used_keys = {actual_seq_lengths_kv, "actual_seq_lengths_kv"},
              .quantization = {deq_scale1, quant_scale1, deq_scale2, quant_scale2, quant_offset2}})
      .output;
}

Tensor incre_flash_attention(const Tensor& query, const TensorOrList& key,
                             const TensorOrList& value, const Tensor& attn_mask,
                             const Lengths& actual_seq_lengths, const Tensor& pse_shift,
                             const Tensor& dequant_scale1, const Tensor& quant_scale1,
                             const Tensor& dequant_scale2, const Tensor& quant_scale2,
                             const Tensor& quant_offset2, const Tensor& antiquant_scale,
                             const Tensor& antiquant_offset, const Tensor& block_table,
                             int64_t num_heads, HeadLayout input_layout, double scale_value,
                             int64_t num_key_value_heads, int64_t block_size, int64_t inner_precise,
                             std::optional<int64_t> kv_padding_size) {
  require_reserved(dequant_scale1, "dequant_scale1");
  require_reserved(quant_scale1, "quant_scale1");
  require_reserved(dequant_scale2, "dequant_scale2");
  const Tensor heads = split_query(query, input_layout, num_heads, inner_precise);
  require(heads.size(2) == 1, "query must have one token for each sequence, and it is ",
          query.sizes());
  const CacheScale both{antiquant_scale, antiquant_offset};
  return infer({.query = heads,
                .keys = key.tensors,
                .values = value.tensors,
                .key_heads = num_key_value_heads,
                .layout = input_layout,
                .scale = scale_value,
                .bias = pse_shift,
                .sparsity = {.mask = attn_mask},
                .is_decoding = true,
                .used_keys = {actual_seq_lengths, "actual_seq_lengths", kv_padding_size},
                .pages = block_table,
                .page_length = block_size,
                .quantization = {.result_scale = quant_scale2, .result_offset = quant_offset2},
                .key_scale = one_of_both(both, 0),
                .value_scale = one_of_both(both, 1)})
      .output;
}

std::tuple<Tensor, Tensor> fused_infer_attention_score(
    const Tensor& query, const TensorOrList& key, const TensorOrList& value,
    const Tensor& pse_shift, const Tensor& atten_mask, const Lengths& actual_seq_lengths,
    const Lengths& actual_seq_lengths_kv, const Tensor& dequant_scale1, const Tensor& quant_scale1,
    const Tensor& dequant_scale2, const Tensor& quant_scale2, const Tensor& quant_offset2,
    const Tensor& antiquant_scale, const Tensor& antiquant_offset,
    const Tensor& key_antiquant_scale, const Tensor& key_antiquant_offset,
    const Tensor& value_antiquant_scale, const Tensor& value_antiquant_offset,
    const Tensor& block_table, std::optional<int64_t> query_padding_size,
    std::optional<int64_t> kv_padding_size, const Tensor& key_shared_prefix,
    const Tensor& value_shared_prefix, const Lengths& actual_shared_prefix_len, int64_t num_heads,
    double scale, int64_t pre_tokens, int64_t next_tokens, HeadLayout input_layout,
    int64_t num_key_value_heads, int64_t sparse_mode, int64_t inner_precise, int64_t block_size,
    int64_t antiquant_mode, int64_t key_antiquant_mode, int64_t value_antiquant_mode,
    bool softmax_lse_flag) {
  require_reserved(key_shared_prefix, "key_shared_prefix");
  require_reserved(value_shared_prefix, "value_shared_prefix");
  require_reserved(actual_shared_prefix_len, "actual_shared_prefix_len");
  const bool are_together = antiquant_scale || antiquant_offset;
  require(
      !are_together || !(key_antiquant_scale || key_antiquant_offset || value_antiquant_scale ||
                         value_antiquant_offset),
      "antiquant_scale and antiquant_offset are for both key and value, so these take no others");
  const CacheScale both{antiquant_scale, antiquant_offset, antiquant_mode};
  const Tensor heads = split_query(query, input_layout, num_heads, inner_precise);
  const bool is_decoding = heads.size(2) == 1;
  const Attended result = infer(
      {.query = heads,
       .keys = key.tensors,
       .values = value.tensors,
       .key_heads = num_key_value_heads,
       .layout = input_layout,
       .scale = scale,
       .bias = pse_shift,
       .sparsity = is_decoding ? Sparsity{.mask = atten_mask}
                               : Sparsity{sparse_mode, pre_tokens, next_tokens, atten_mask},
       .is_decoding = is_decoding,
       .used_queries = is_decoding
                           ? Usage()
                           : Usage{actual_seq_lengths, "actual_seq_lengths", query_padding_size},
       .used_keys = {actual_seq_lengths_kv, "actual_seq_lengths_kv", kv_padding_size},
       .pages = block_table,
       // MindSpore documents that a prompt does not use it.
       .page_length = block_table || is_decoding ? block_size : 0,
       .quantization = {dequant_scale1, quant_scale1, dequant_scale2, quant_scale2, quant_offset2},
       .key_scale = are_together
                        ? one_of_both(both, 0)
                        : CacheScale{key_antiquant_scale, key_antiquant_offset, key_antiquant_mode},
       .value_scale = are_together ? one_of_both(both, 1)
                                   : CacheScale{value_antiquant_scale, value_antiquant_offset,
                                                value_antiquant_mode},
       .wants_statistics = softmax_lse_flag});
  return {result.output, softmax_lse_flag
                             ? ops::expand_dims(result.peaks + ops::log(result.sums), 3)
                             : ops::zeros({1}, float32)};
}

}  // namespace opdock::composites
