# In both ops the input is [batch, channels, ...] with 1 to 3 spatial axes, and each list has one
# entry for each of those.
- name: conv
  summary: The cross-correlation of the input with filters of shape [filters, channels / groups, ...].
  args:
    input: tensor
    weight: tensor
    bias: {type: tensor, default: null}
    stride: {type: ints, length: spatial, min: 1, default: 1}
    pad_begin: {type: ints, length: spatial, min: 0, default: 0}
    pad_end: {type: ints, length: spatial, min: 0, default: 0}
    dilation: {type: ints, length: spatial, min: 1, default: 1}
    groups: {type: int, min: 1, default: 1}
    # Input 0 of the epilogue is the result with its bias, and the rest broadcast to it.
    epilogue: {type: formula, default: null, internal: true}
    epilogue_inputs: {type: operands, default: [], internal: true, promote: false}
  returns: tensor
  dtypes: [floats]
  promote: common
  catalog: false
  kind: primitive
  examples: [{input: [1, 3, 8, 8], weight: [4, 3, 3, 3]}]

- name: pool
  summary: The maximum or the mean of each window.
  description: |
    Padding never wins a maximum, and NaN always does. An index is that of the first maximum, in the
    row-major order of the input's spatial axes. With `ceil_mode`, a last window may overhang the
    padding if it starts before the input's end; the overhang is never counted in a mean.
  args:
    input: tensor
    mode: {type: enum, name: PoolMode, choices: [max, mean]}
    window: {type: ints, length: spatial, min: 1}
    stride: {type: ints, length: spatial, min: 1, default: 1}
    pad_begin: {type: ints, length: spatial, min: 0, default: 0}
    pad_end: {type: ints, length: spatial, min: 0, default: 0}
    dilation: {type: ints, length: spatial, min: 1, default: 1}
    ceil_mode: {type: bool, default: false}
    count_padding: {type: bool, default: false}
    divisor: {type: int, min: 0, default: 0, doc: "Replaces the count of a mean, unless it is 0."}
    return_indices: {type: bool, default: false}
  returns: {output: tensor, indices: {when: return_indices}}
  dtypes: [reals]
  catalog: false
  kind: primitive
  examples: [{input: [1, 2, 4, 4], mode: max, window: 2}]
