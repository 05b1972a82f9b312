- name: attention
  summary: For each query, the mean of the values, weighted by the softmax of its products with the keys.
  description: |
    The operands are [batch, heads, length, features]. The heads of `query` are a multiple of those of
    `key` and `value`, and neighbouring ones share a key. The scores are [batch, heads, queries, keys].
    A query that sees no key gives zeros. The result has the dtype of `query`. If that is float64, so
    are `key`, `value` and `bias`. Otherwise none of them is, and all are computed in float32.
  args:
    query: tensor
    key: &cache {type: tensor, one_of: [int8, floats]}
    value: *cache
    bias: {type: tensor, default: null, one_of: [floats], doc: "Added to the scores, to which it broadcasts."}
    scale: {type: float, default: 1.0, doc: Multiplies the products.}
    mask: {type: tensor, default: null, one_of: [bool], promote: false, doc: "True for the scores that are hidden."}
    bounds:
      type: tensor
      default: null
      one_of: [int64]
      promote: false
      doc: "[batch or 1, queries, 2]: a query sees the keys from the first number to before the second."
    pages:
      type: tensor
      default: null
      one_of: [int32, int64]
      promote: false
      doc: >-
        [batch, pages]. The first axis of `key` and `value` is then a pool of pages, and a sequence is
        those that its row names. Entries before and after all that its queries see may be anything.
    kept_bits:
      type: tensor
      default: null
      one_of: [uint8]
      promote: false
      doc: >-
        A bit for each score, lowest first, with each row in whole bytes. After the softmax, a weight
        whose bit is 0 becomes 0.
    return_statistics:
      type: bool
      default: false
      doc: >-
        Also give each query's largest score, and the sum of its exponentials once that is subtracted,
        as [batch, heads, queries] in the dtype of the computation. Without a key they are -inf and 0.
  returns: {output: tensor, peaks: &statistic {when: return_statistics}, sums: *statistic}
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{query: [1, 4, 3, 8], key: [1, 2, 5, 8], value: [1, 2, 5, 8]}]
