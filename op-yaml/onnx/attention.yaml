- name: onnx_attention
  summary: Attention over a cache and new keys, which it also gives joined.
  args:
    query: tensor
    key: tensor
    value: tensor
    mask: {type: tensor, default: null, promote: false, doc: "True where a key is seen, or numbers to add to the scores."}
    past_key: {type: tensor, default: null}
    past_value: {type: tensor, default: null}
    lengths: {type: tensor, default: null, one_of: [int64], promote: false, doc: How many keys each sample has.}
    scale: {type: float, default: null, doc: "If none is given, 1 over the root of a head's size."}
    is_causal: {type: bool, default: false}
    query_heads: &heads {type: int, min: 0, default: 0, doc: For operands of three axes.}
    key_heads: *heads
    softcap: {type: float, default: 0}
    stage: {type: enum, name: OnnxScores, choices: [products, capped, masked, weights], default: null, doc: Also give the scores as they are then.}
  returns: {output: tensor, present_key: tensor, present_value: tensor, scores: {when: not is_none(stage)}}
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{query: [1, 2, 3, 4], key: [1, 2, 5, 4], value: [1, 2, 5, 4]}]

- name: onnx_rotary_embedding
  summary: Pairs of each head's first features, turned by their position's angles.
  args:
    input: tensor
    cosines: tensor
    sines: tensor
    positions: {type: tensor, default: null, one_of: [int32, int64], promote: false}
    interleaved: {type: bool, default: false}
    rotated: {type: int, min: 0, default: 0, doc: "How many features, or 0 for all."}
    heads: *heads
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{input: [1, 2, 3, 4], cosines: [1, 3, 2], sines: [1, 3, 2]}]
  elsewhere:
    onnx:
      name: RotaryEmbedding
      args: {input: X, cosines: cos_cache, sines: sin_cache, positions: position_ids, rotated: rotary_embedding_dim, heads: num_heads}
