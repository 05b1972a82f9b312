- name: moe_token_permute
  summary: A copy of each token for each of its experts, in the experts' order, and the int32 place of each copy.
  args:
    tokens: {type: tensor, doc: "[tokens, features]."}
    indices: {type: tensor, one_of: [int32, int64], promote: false, doc: "The experts, as [tokens] or [tokens, choices]."}
    num_out_tokens: {type: int, min: 0, default: null, doc: Only so many copies are kept.}
    padded_mode: {type: bool, default: false, doc: "`indices` instead names the tokens of each expert, and is also the places."}
  returns: {permuted_tokens: tensor, sorted_indices: tensor}
  kind: composite
  examples: [{tokens: [3, 4], indices: [3, 2]}]

- name: moe_token_unpermute
  summary: Undoes moe_token_permute. A copy that was not kept counts as zeros.
  args:
    permuted_tokens: {type: tensor, doc: "[copies, features]."}
    sorted_indices: {type: tensor, one_of: [int32, int64], promote: false, doc: The places.}
    probs:
      type: tensor
      default: null
      one_of: [floats]
      promote: false
      doc: "[tokens, choices]: weights by which each token's copies are summed."
    padded_mode: {type: bool, default: false, doc: The copies are summed into the tokens that the places name.}
    restore_shape: {type: ints, length: 2, min: 0, default: null, doc: The result's shape in that mode.}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{permuted_tokens: [6, 4], sorted_indices: [6]}]

- name: ctc_greedy_decoder
  summary: The likeliest class at each step of each sequence, without the blank, which is the last class.
  description: |
    The results are a sparse int64 matrix with a row for each sequence, as its places, values and shape,
    and a column of the negated sums of the largest scores.
  args:
    inputs: {type: tensor, doc: "[steps, batch, classes]."}
    sequence_length: {type: tensor, one_of: [int32, int64], promote: false, doc: "[batch]."}
    merge_repeated: {type: bool, default: true, doc: A run of one class counts once.}
  returns: {decoded_indices: tensor, decoded_values: tensor, decoded_shape: tensor, log_probability: tensor}
  dtypes: [floats]
  data_dependent: true
  kind: composite
  examples: [{inputs: [4, 2, 3], sequence_length: [2]}]
  elsewhere:
    tensorflow: {name: tf.raw_ops.CTCGreedyDecoder, lacks: [blank_index], defaults: {merge_repeated: false}}
