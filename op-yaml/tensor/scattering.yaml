# In each of these, a negative index counts from the end, one that is out of range is an error, and
# the updates of one element apply in their order. Updates take the dtype of what they update.
- name: scatter
  summary: A copy with a value at each index along an axis, in the index's own place along the others.
  args:
    input: tensor
    axis: axis
    index: &index {type: tensor, one_of: [int32, int64], promote: false}
    src: {type: operand, doc: "One value, or a tensor at least as large as `index`."}
  returns: tensor
  kind: composite
  examples: [{input: [4, 3], axis: 0, index: [2, 3], src: [2, 3]}]
  elsewhere:
    torch: {name: torch.scatter, args: {axis: dim}}
    onnx: {name: ScatterElements, args: {input: data, index: indices, src: updates}, lacks: [reduction]}

- name: tensor_scatter_elements
  summary: scatter, which may also add the updates.
  args:
    input_x: tensor
    indices: *index
    updates: tensor
    axis: {type: axis, default: 0}
    reduction: {type: enum, name: ScatterReduction, choices: [none, add], default: none}
  returns: tensor
  kind: composite
  status: experimental
  examples: [{input_x: [4, 3], indices: [2, 3], updates: [2, 3]}]
  elsewhere:
    torch: {name: torch.scatter, args: {input_x: input, indices: index, updates: src, axis: dim}, extra: [reduction]}
    onnx: {name: ScatterElements, args: {input_x: data}}

- name: index_fill
  summary: A copy with one value in the slices at some indices of an axis.
  args: {x: tensor, axis: axis, index: *index, value: operand}
  returns: tensor
  kind: composite
  examples: [{x: [4, 3], axis: 0, index: [2], value: 1}]
  elsewhere:
    torch: {name: torch.index_fill, args: {x: input, axis: dim}}

- name: select_scatter
  summary: A copy with `src` in place of the slice at one index of an axis.
  args: {input: tensor, src: tensor, axis: axis, index: int}
  returns: tensor
  kind: composite
  examples: [{input: [4, 3], src: [3], axis: 0, index: 1}]
  elsewhere:
    torch: {name: torch.select_scatter, args: {axis: dim}}

- name: slice_scatter
  summary: A copy with `src` in place of `start:end:step` along an axis.
  args:
    input: tensor
    src: tensor
    axis: {type: axis, default: 0}
    start: {type: int, default: null}
    end: {type: int, default: null}
    step: {type: int, default: 1}
  returns: tensor
  kind: composite
  examples: [{input: [4, 3], src: [2, 3], step: 2}]
  elsewhere:
    torch: {name: torch.slice_scatter, args: {axis: dim}}

- name: inplace_update
  summary: A copy, despite the name, with `v` in place of some rows.
  args: &rows {x: tensor, v: tensor, indices: ints}
  returns: tensor
  kind: composite
  status: experimental
  examples: &row_example [{x: [4, 3], v: [2, 3], indices: [0, 2]}]
  elsewhere:
    tensorflow: {name: tf.raw_ops.InplaceUpdate, args: {indices: i}}

- name: inplace_add
  summary: A copy, despite the name, with `v` added to some rows.
  args: *rows
  returns: tensor
  kind: composite
  examples: *row_example
  elsewhere:
    tensorflow: {name: tf.raw_ops.InplaceAdd, args: {indices: i}}

- name: inplace_sub
  summary: A copy, despite the name, with `v` subtracted from some rows.
  args: *rows
  returns: tensor
  dtypes: [numbers]
  kind: composite
  examples: *row_example
  elsewhere:
    tensorflow: {name: tf.raw_ops.InplaceSub, args: {indices: i}}

- name: scatter_nd
  summary: Zeros, with updates added to the slices that some points name.
  args: {indices: *index, updates: tensor, shape: {type: shape, min: 0}}
  returns: tensor
  kind: composite
  examples: [{indices: [2, 1], updates: [2, 3], shape: [4, 3]}]
  elsewhere:
    tensorflow: {name: tf.scatter_nd, lacks: [bad_indices_policy]}
    onnx:
      name: ScatterND
      extra: [shape]
      lacks: [data, reduction]
      differs: "It scatters into `data`, and adds only if `reduction` says so."

- name: tensor_scatter_add
  summary: A copy with updates added to the slices that some points name.
  args: &points {input_x: tensor, indices: *index, updates: tensor}
  returns: tensor
  kind: composite
  examples: &point_example [{input_x: [4, 3], indices: [2, 1], updates: [2, 3]}]
  elsewhere:
    tensorflow: {name: tf.tensor_scatter_nd_add, args: {input_x: tensor}, lacks: [bad_indices_policy]}
    onnx: {name: ScatterND, args: {input_x: data}, lacks: [reduction]}

- name: tensor_scatter_sub
  summary: A copy with updates subtracted from the slices that some points name.
  args: *points
  returns: tensor
  dtypes: [numbers]
  kind: composite
  examples: *point_example
  elsewhere:
    tensorflow: {name: tf.tensor_scatter_nd_sub, args: {input_x: tensor}, lacks: [bad_indices_policy]}

- name: tensor_scatter_mul
  summary: A copy with updates multiplied into the slices that some points name.
  args: *points
  returns: tensor
  kind: composite
  examples: *point_example
  elsewhere:
    onnx: {name: ScatterND, args: {input_x: data}, lacks: [reduction]}

- name: tensor_scatter_div
  summary: A copy with updates divided into the slices that some points name.
  args: *points
  returns: tensor
  dtypes: [numbers]
  kind: composite
  examples: *point_example

- name: tensor_scatter_max
  summary: A copy with updates taken where they exceed the slices that some points name.
  args: *points
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  examples: *point_example
  elsewhere:
    tensorflow: {name: tf.tensor_scatter_nd_max, args: {input_x: tensor}, lacks: [bad_indices_policy]}
    onnx: {name: ScatterND, args: {input_x: data}, lacks: [reduction]}

- name: tensor_scatter_min
  summary: A copy with updates taken where they are below the slices that some points name.
  args: *points
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  examples: *point_example
  elsewhere:
    tensorflow: {name: tf.tensor_scatter_nd_min, args: {input_x: tensor}, lacks: [bad_indices_policy]}
    onnx: {name: ScatterND, args: {input_x: data}, lacks: [reduction]}
