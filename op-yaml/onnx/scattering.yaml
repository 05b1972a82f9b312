- name: onnx_scatter_elements
  summary: A copy of the input with each update combined at its index along an axis.
  args:
    input: tensor
    indices: &index {type: tensor, one_of: [int32, int64], promote: false}
    updates: tensor
    axis: axis
    combination: &combination {type: enum, name: Combination, choices: [assign, add, sub, mul, div, max, min], default: assign}
  returns: tensor
  catalog: false
  kind: composite
  examples: [{input: [3, 2], indices: [1, 2], updates: [1, 2], axis: 0}]

- name: onnx_scatter_nd
  summary: A copy of the input with updates combined at the slices that some points name.
  args:
    input: tensor
    indices: *index
    updates: tensor
    combination: *combination
  returns: tensor
  catalog: false
  kind: composite
  examples: [{input: [3, 2], indices: [1, 1], updates: [1, 2]}]

- name: onnx_tensor_scatter
  summary: A copy of a cache with a run of each sample's slices along an axis replaced.
  args:
    cache: tensor
    updates: tensor
    axis: axis
    starts: {type: tensor, default: null, one_of: [int32, int64], promote: false}
    wraps: {type: bool, default: false}
  returns: tensor
  catalog: false
  kind: composite
  examples: [{cache: [2, 4, 3], updates: [2, 1, 3], axis: 1}]
  elsewhere:
    onnx: {name: TensorScatter, args: {cache: past_cache, updates: update, starts: write_indices}, extra: [wraps], lacks: [mode]}
