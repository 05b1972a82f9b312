- name: gather_sum
  summary: Weighted sums of a few slices along an axis.
  description: |
    The indices and the weights have one shape, whose first axis counts the taps. The result is the sum
    over the taps of `gather(input, indices[tap], axis, batch_dims)`, each slice times its weight. A tap
    of weight zero adds nothing, even if its slice is not finite. An index that is negative or too large
    is an error.
  args:
    input: tensor
    indices: {type: tensor, one_of: [int32, int64], promote: false}
    weights: tensor
    axis: axis
    batch_dims: {type: int, min: 0, default: 0, doc: Leading axes of the input that follow the taps in the indices.}
  returns: tensor
  dtypes: [floats]
  promote: common
  catalog: false
  kind: primitive
  examples: [{input: [4, 3], indices: [2, 5], weights: [2, 5], axis: 0}]
