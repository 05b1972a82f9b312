- name: attention
  summary: For each query, the mean of the values, weighted by the softmax of its products with the keys.
  description: |
    The operands are [batch, heads, length, features]. The heads of `query` are a multiple of those of
    `key` and `value`, and neighbouring ones share a key. Half types are computed in float32.
  args:
    query: tensor
    key: tensor
    value: tensor
    bias: {type: tensor, default: null, doc: "Added to the scores, which are [batch, heads, queries, keys]."}
    scale: {type: float, default: 1.0, doc: Multiplies the products.}
    is_causal: {type: bool, default: false, doc: Query i sees only the keys up to i.}
  returns: tensor
  dtypes: [floats]
  promote: common
  catalog: false
  kind: composite
  examples: [{query: [1, 4, 3, 8], key: [1, 2, 5, 8], value: [1, 2, 5, 8]}]
