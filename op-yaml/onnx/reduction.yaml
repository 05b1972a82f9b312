- name: onnx_reduce
  summary: A reduction in the input's dtype. The maximum of nothing is the dtype's lowest value.
  args:
    input: tensor
    reduction: {type: enum, name: OnnxReduction, choices: [max, min, l1, l2, sum_square, log_sum, log_sum_exp]}
    axes: {type: axes, default: null}
    keep_dims: {type: bool, default: true}
  returns: tensor
  dtypes: [bool, reals]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], reduction: l2, axes: 1}]

- name: onnx_last_extreme
  summary: The int64 index of the last extreme along an axis.
  args:
    input: tensor
    extreme: {type: enum, name: Extreme, choices: [max, min]}
    axis: axis
    keep_dims: bool
  returns: tensor
  dtypes: [reals]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], extreme: max, axis: 1, keep_dims: true}]

- name: onnx_softmax
  summary: The softmax or its logarithm, along an axis or over all the axes from it on.
  args: {input: tensor, axis: axis, to_last: bool, logarithm: bool}
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], axis: 1, to_last: false, logarithm: true}]

- name: onnx_scan
  summary: Running sums or products along an axis, from either end, with or without each own element.
  args:
    input: tensor
    axis: axis
    multiplies: {type: bool, default: false}
    exclusive: {type: bool, default: false}
    reverse: {type: bool, default: false}
  returns: tensor
  dtypes: [reals]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], axis: 1}]
