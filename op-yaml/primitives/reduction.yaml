- name: reduce
  summary: One value for each slice along some axes, in the input's dtype.
  description: |
    Half types accumulate in float32, integers wrap, and NaN propagates. The sum of bools is their
    logical or, and their product is their logical and. A mean is of floats or complex numbers only.
  args:
    input: tensor
    operation: {type: enum, name: ReduceOperation, choices: [sum, mean, max, min, prod]}
    axes: {type: axes, default: null}
    keep_dims: {type: bool, default: false}
    # What is reduced is then the prologue's result, and the output has its dtype. Input 0 of the
    # prologue is `input`, and the rest broadcast to it.
    prologue: {type: formula, default: null, internal: true}
    prologue_inputs: {type: operands, default: [], internal: true, promote: false}
  returns: tensor
  catalog: false
  kind: primitive
  examples: [{input: [2, 3], operation: max, axes: 1}]

- name: arg_reduce
  summary: The int64 index of the first extreme along an axis. NaN is more extreme than any number.
  args:
    input: tensor
    extreme: {type: enum, name: Extreme, choices: [max, min]}
    axis: axis
    keep_dims: {type: bool, default: false}
  returns: tensor
  dtypes: [bool, reals]
  catalog: false
  kind: primitive
  examples: [{input: [2, 3], extreme: max, axis: 1}]

- name: stable_sort
  summary: The elements in order along an axis, and their int64 indices.
  description: Equal elements, such as -0 and +0, keep their order. NaN counts as the largest.
  args:
    input: tensor
    axis: {type: axis, default: -1}
    descending: {type: bool, default: false}
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  catalog: false
  kind: primitive
  examples: [{input: [2, 3]}]
