# docs/attention.md gives the layouts, the sparse modes and the quantisation.
- name: flash_attention_score
  summary: Attention for training, with dropout and packed sequences.
  args:
    query: tensor
    key: tensor
    value: tensor
    head_num: &heads {type: int, min: 1, doc: The heads of `query`.}
    real_shift: &bias {type: tensor, default: null, one_of: [floats], promote: false, doc: Added to the scaled products.}
    drop_mask:
      type: tensor
      default: null
      one_of: [uint8]
      promote: false
      doc: A bit for each weight, lowest first, which is 1 to keep it. If none is given, the bits are drawn.
    padding_mask: &reserved {type: tensor, default: null, promote: false, doc: Reserved. It must be none.}
    attn_mask: &mask
      type: tensor
      default: null
      one_of: [bool, int8, uint8, float16]
      promote: false
      doc: Not zero where a query does not see a key.
    prefix: &prefix {type: ints, min: 0, default: null, doc: "In sparse mode 5, the first keys that all of a sequence's queries see."}
    actual_seq_qlen: &query_ends {type: ints, min: 0, default: null, doc: "For TND, where each sequence's queries end."}
    actual_seq_kvlen: &key_ends {type: ints, min: 0, default: null, doc: "For TND, where each sequence's keys end."}
    keep_prob: &keep {type: float, default: 1.0, doc: "The chance that dropout keeps a weight, which it then divides by this."}
    scalar_value: &scale {type: float, default: 1.0, doc: Multiplies the products.}
    pre_tokens: &before {type: int, default: 2147483647, doc: How many keys before its own a query sees.}
    next_tokens: &after {type: int, default: 2147483647, doc: How many keys after its own a query sees.}
    inner_precise: &precise {type: int, min: 0, default: 0, doc: "No effect: half types are always computed in float32."}
    input_layout: &layout {type: enum, name: HeadLayout, choices: &layouts [BSH, BNSD, BSND, SBH, TND, BNSD_BSND], default: BSH}
    sparse_mode: &sparse
      type: int
      min: 0
      default: 0
      doc: "0: the mask within the band. 1: the mask. 2, 3: causal from the start, the end. 4: the band. 5: a prefix."
  returns: tensor
  dtypes: [floats]
  promote: common
  random: true
  status: experimental
  kind: composite
  examples: [{query: [2, 3, 8], key: [2, 5, 8], value: [2, 5, 8], head_num: 2}]
  elsewhere:
    torch:
      name: torch.nn.functional.scaled_dot_product_attention
      args: {real_shift: attn_mask, scalar_value: scale}
      extra: [head_num, drop_mask, padding_mask, attn_mask, prefix, actual_seq_qlen, actual_seq_kvlen, keep_prob,
        pre_tokens, next_tokens, inner_precise, input_layout, sparse_mode]
      lacks: [dropout_p, is_causal, enable_gqa]
      differs: &usual Its layout is BNSD, its scale is by default 1 / sqrt(D), and a boolean mask is true for what is seen.
    onnx:
      name: Attention
      args: {query: Q, key: K, value: V, head_num: q_num_heads, real_shift: attn_mask, scalar_value: scale}
      extra: [drop_mask, padding_mask, attn_mask, prefix, actual_seq_qlen, actual_seq_kvlen, keep_prob, pre_tokens,
        next_tokens, inner_precise, input_layout, sparse_mode]
      lacks: [past_key, past_value, nonpad_kv_seqlen, is_causal, kv_num_heads, qk_matmul_output_mode, softcap,
        softmax_precision, left_window_size, right_window_size]
      differs: &in_onnx Its layout is BSH or BNSD by the rank, and its scale is by default 1 / sqrt(D).

- name: speed_fusion_attention
  summary: Attention for training, with dropout, packed sequences and ALiBi, and what its gradient needs.
  description: |
    `softmax_max` and `softmax_sum` repeat each query's value 8 times, as [B, N, S, 8] or [T, N, 8].
    `softmax_out` is empty. `seed` and `offset` are the random state that dropout used, and `numels` is
    the number of bits that it drew. Without dropout all three are 0.
  args:
    query: tensor
    key: tensor
    value: tensor
    head_num: *heads
    input_layout: {type: enum, name: HeadLayout, choices: *layouts}
    pse: &named_bias {type: tensor, default: null, one_of: [floats], promote: false, keyword_only: true, doc: "A bias, or ALiBi's slopes."}
    padding_mask: &named_reserved {<<: *reserved, keyword_only: true}
    atten_mask: &named_mask {<<: *mask, keyword_only: true}
    scale: &named_scale {<<: *scale, keyword_only: true}
    keep_prob: {<<: *keep, keyword_only: true}
    pre_tokens: &named_before {<<: *before, keyword_only: true}
    next_tokens: &named_after {<<: *after, keyword_only: true}
    inner_precise: {<<: *precise, keyword_only: true}
    prefix: {<<: *prefix, keyword_only: true}
    actual_seq_qlen: {<<: *query_ends, keyword_only: true}
    actual_seq_kvlen: {<<: *key_ends, keyword_only: true}
    sparse_mode: &named_sparse {<<: *sparse, keyword_only: true}
    gen_mask_parallel: {type: bool, default: true, keyword_only: true, doc: &no_effect No effect on any result.}
    sync: {type: bool, default: false, keyword_only: true, doc: *no_effect}
    pse_type:
      type: int
      min: 0
      default: 1
      keyword_only: true
      doc: "0, 1: `pse` is added after, before scaling. 2, 3: it is slopes, of the distance or of its square root."
    q_start_idx: {type: ints, length: 1, default: null, keyword_only: true, doc: "For slopes, the first query's position."}
    kv_start_idx: {type: ints, length: 1, default: null, keyword_only: true, doc: "For slopes, the first key's position."}
  returns: {attention_out: tensor, softmax_max: tensor, softmax_sum: tensor, softmax_out: tensor, seed: tensor,
    offset: tensor, numels: tensor}
  dtypes: [floats]
  promote: common
  random: true
  status: experimental
  kind: composite
  examples: [{query: [2, 3, 8], key: [2, 5, 8], value: [2, 5, 8], head_num: 2, input_layout: BSH}]
  elsewhere:
    torch:
      name: torch.nn.functional.scaled_dot_product_attention
      extra: [head_num, input_layout, pse, padding_mask, atten_mask, keep_prob, pre_tokens, next_tokens, inner_precise,
        prefix, actual_seq_qlen, actual_seq_kvlen, sparse_mode, gen_mask_parallel, sync, pse_type, q_start_idx,
        kv_start_idx]
      lacks: [attn_mask, dropout_p, is_causal, enable_gqa]
      differs: &first_only It gives only the first result. Its layout is BNSD, and its scale is by default 1 / sqrt(D).

- name: prompt_flash_attention
  summary: Attention for inference over whole prompts, which may be padded or quantised.
  args:
    query: tensor
    key: &cache {type: tensor, one_of: [int8, floats]}
    value: *cache
    attn_mask: *mask
    actual_seq_lengths: &query_counts {type: ints, min: 0, default: null, doc: The queries of each sequence. The rest give zeros.}
    actual_seq_lengths_kv: &key_counts {type: ints, min: 0, default: null, doc: The keys of each sequence.}
    pse_shift: *bias
    deq_scale1: &product_scale
      type: tensor
      default: null
      one_of: [uint64, floats]
      promote: false
      doc: "For an int8 query, multiplies the products with the keys. A uint64 holds a float32 in its low bits."
    quant_scale1: &weight_scale {<<: *bias, doc: "For an int8 query, multiplies the weights."}
    deq_scale2: &sum_scale {<<: *product_scale, doc: "For an int8 query, multiplies the products with the values."}
    quant_scale2: &result_scale {<<: *bias, doc: "One value, or one for each channel. The result is then int8, after this factor."}
    quant_offset2: &result_offset {<<: *bias, doc: Added after that factor.}
    num_heads: &one_head {<<: *heads, default: 1}
    scale_value: *scale
    pre_tokens: *before
    next_tokens: {<<: *after, default: 0}
    input_layout: *layout
    num_key_value_heads: &key_heads {type: int, min: 0, default: 0, doc: "The heads of `key` and `value`, or 0 for those of `query`."}
    sparse_mode: *sparse
    inner_precise: &fast {<<: *precise, default: 1}
  returns: tensor
  dtypes: [int8, floats]
  kind: composite
  examples: [{query: [2, 3, 8], key: [2, 5, 8], value: [2, 5, 8], num_heads: 2}]
  elsewhere:
    torch:
      name: torch.nn.functional.scaled_dot_product_attention
      args: &inference {pse_shift: attn_mask, scale_value: scale}
      extra: [attn_mask, actual_seq_lengths, actual_seq_lengths_kv, deq_scale1, quant_scale1, deq_scale2, quant_scale2,
        quant_offset2, num_heads, pre_tokens, next_tokens, input_layout, num_key_value_heads, sparse_mode, inner_precise]
      lacks: [dropout_p, is_causal, enable_gqa]
      differs: *usual
    onnx:
      name: Attention
      args: {query: Q, key: K, value: V, pse_shift: attn_mask, num_heads: q_num_heads, scale_value: scale,
        num_key_value_heads: kv_num_heads, actual_seq_lengths_kv: nonpad_kv_seqlen}
      extra: [attn_mask, actual_seq_lengths, deq_scale1, quant_scale1, deq_scale2, quant_scale2, quant_offset2,
        pre_tokens, next_tokens, input_layout, sparse_mode, inner_precise]
      lacks: [past_key, past_value, is_causal, qk_matmul_output_mode, softcap, softmax_precision, left_window_size,
        right_window_size]
      differs: *in_onnx

- name: incre_flash_attention
  summary: Attention for decoding, of one query for each sequence over a cache, which may be paged or int8.
  args:
    query: tensor
    key: &caches {type: tensors, or_one: true, one_of: [int8, floats], doc: "One tensor, or one for each sequence."}
    value: *caches
    attn_mask: *mask
    actual_seq_lengths: *key_counts
    pse_shift: *bias
    dequant_scale1: *reserved
    quant_scale1: *reserved
    dequant_scale2: *reserved
    quant_scale2: *result_scale
    quant_offset2: *result_offset
    antiquant_scale: &cache_scale {<<: *bias, doc: "Multiplies an int8 cache. Its first axis is for key and value."}
    antiquant_offset: &cache_offset {<<: *bias, doc: Added before that factor.}
    block_table: &pages
      type: tensor
      default: null
      one_of: [int32, int64]
      promote: false
      doc: "[B, pages] of a cache that is [blocks, block_size, H] or [blocks, N, block_size, D]."
    num_heads: *one_head
    input_layout: *layout
    scale_value: *scale
    num_key_value_heads: *key_heads
    block_size: &page_length {type: int, min: 0, default: 0, doc: The tokens in a page.}
    inner_precise: *fast
    kv_padding_size: &key_padding {type: int, default: null, doc: Each sequence's keys then end so far before the cache does.}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{query: [2, 1, 8], key: [[2, 5, 8]], value: [[2, 5, 8]], num_heads: 2}]
  elsewhere:
    torch:
      name: torch.nn.functional.scaled_dot_product_attention
      args: *inference
      extra: [attn_mask, actual_seq_lengths, dequant_scale1, quant_scale1, dequant_scale2, quant_scale2, quant_offset2,
        antiquant_scale, antiquant_offset, block_table, num_heads, input_layout, num_key_value_heads, block_size,
        inner_precise, kv_padding_size]
      lacks: [dropout_p, is_causal, enable_gqa]
      differs: *usual

- name: fused_infer_attention_score
  summary: Attention for inference, over prompts or for decoding, and the logarithm of each softmax's denominator.
  description: |
    With one query for each sequence, `actual_seq_lengths`, `query_padding_size`, `pre_tokens`,
    `next_tokens` and `sparse_mode` have no effect.
  args:
    query: tensor
    key: *caches
    value: *caches
    pse_shift: {<<: *bias, keyword_only: true}
    atten_mask: *named_mask
    actual_seq_lengths: {<<: *query_counts, keyword_only: true}
    actual_seq_lengths_kv: {<<: *key_counts, keyword_only: true}
    dequant_scale1: {<<: *product_scale, keyword_only: true}
    quant_scale1: {<<: *weight_scale, keyword_only: true}
    dequant_scale2: {<<: *sum_scale, keyword_only: true}
    quant_scale2: {<<: *result_scale, keyword_only: true}
    quant_offset2: {<<: *result_offset, keyword_only: true}
    antiquant_scale: {<<: *cache_scale, keyword_only: true}
    antiquant_offset: &named_offset {<<: *cache_offset, keyword_only: true}
    key_antiquant_scale: {<<: *named_bias, doc: Multiplies an int8 key.}
    key_antiquant_offset: *named_offset
    value_antiquant_scale: {<<: *named_bias, doc: Multiplies an int8 value.}
    value_antiquant_offset: *named_offset
    block_table: {<<: *pages, keyword_only: true}
    query_padding_size: {type: int, default: null, keyword_only: true, doc: Each sequence's queries then end so far before `query` does.}
    kv_padding_size: {<<: *key_padding, keyword_only: true}
    key_shared_prefix: *named_reserved
    value_shared_prefix: *named_reserved
    actual_shared_prefix_len: {type: ints, default: null, keyword_only: true, doc: Reserved. It must be none.}
    num_heads: {<<: *one_head, keyword_only: true}
    scale: *named_scale
    pre_tokens: *named_before
    next_tokens: *named_after
    input_layout: {<<: *layout, keyword_only: true}
    num_key_value_heads: {<<: *key_heads, keyword_only: true}
    sparse_mode: *named_sparse
    inner_precise: {<<: *fast, keyword_only: true}
    block_size: {<<: *page_length, keyword_only: true}
    antiquant_mode: &grain {type: int, min: 0, default: 0, keyword_only: true, doc: "0: one value, or one for each channel. 1: one for each token."}
    key_antiquant_mode: *grain
    value_antiquant_mode: *grain
    softmax_lse_flag: {type: bool, default: false, keyword_only: true, doc: "`softmax_lse` is then [B, N, S, 1], and otherwise [0.0]."}
  returns: {attention_out: tensor, softmax_lse: tensor}
  dtypes: [int8, floats]
  status: experimental
  kind: composite
  examples: [{query: [2, 3, 8], key: [[2, 5, 8]], value: [[2, 5, 8]], num_heads: 2}]
  elsewhere:
    torch:
      name: torch.nn.functional.scaled_dot_product_attention
      args: {pse_shift: attn_mask}
      extra: [atten_mask, actual_seq_lengths, actual_seq_lengths_kv, dequant_scale1, quant_scale1, dequant_scale2,
        quant_scale2, quant_offset2, antiquant_scale, antiquant_offset, key_antiquant_scale, key_antiquant_offset,
        value_antiquant_scale, value_antiquant_offset, block_table, query_padding_size, kv_padding_size,
        key_shared_prefix, value_shared_prefix, actual_shared_prefix_len, num_heads, pre_tokens, next_tokens,
        input_layout, num_key_value_heads, sparse_mode, inner_precise, block_size, antiquant_mode, key_antiquant_mode,
        value_antiquant_mode, softmax_lse_flag]
      lacks: [dropout_p, is_causal, enable_gqa]
      differs: *first_only
