- name: stack
  summary: Tensors of one shape, joined along a new axis.
  args:
    tensors: tensors
    axis: {type: axis, extra: 1, default: 0}
  returns: tensor
  promote: common
  kind: composite
  examples: &pair [{tensors: [[2, 3], [2, 3]]}]
  elsewhere:
    torch: {name: torch.stack, args: {axis: dim}}
    tensorflow: {name: tf.stack, args: {tensors: values}}

- name: hstack
  summary: Tensors joined along axis 1, or vectors end to end.
  args: {tensors: tensors}
  returns: tensor
  promote: common
  kind: composite
  examples: *pair
  elsewhere:
    torch: {name: torch.hstack}
    tensorflow: {name: tf.experimental.numpy.hstack, args: {tensors: tup}}

- name: vstack
  summary: Tensors joined along axis 0, with vectors as rows.
  args: {inputs: tensors}
  returns: tensor
  promote: common
  kind: composite
  examples: &inputs [{inputs: [[2, 3], [2, 3]]}]
  elsewhere:
    torch: {name: torch.vstack, args: {inputs: tensors}}
    tensorflow: {name: tf.experimental.numpy.vstack, args: {inputs: tup}}

- name: row_stack
  summary: Another name for vstack.
  args: {tensors: tensors}
  returns: tensor
  kind: alias
  alias_of: vstack

- name: dstack
  summary: Tensors joined along axis 2, after atleast_3d.
  args: {tensors: tensors}
  returns: tensor
  promote: common
  kind: composite
  examples: *pair
  elsewhere:
    torch: {name: torch.dstack}
    tensorflow: {name: tf.experimental.numpy.dstack, args: {tensors: tup}}

- name: column_stack
  summary: Tensors joined along axis 1, with vectors as columns.
  args: {tensors: tensors}
  returns: tensor
  promote: common
  kind: composite
  examples: *pair
  elsewhere:
    torch: {name: torch.column_stack}

- name: block_diag
  summary: Matrices corner to corner along a diagonal, among zeros. A vector is a row.
  args: {inputs: {type: tensors, variadic: true}}
  returns: tensor
  promote: common
  kind: composite
  examples: *inputs
  elsewhere:
    torch: {name: torch.block_diag}

- name: tile
  summary: The whole input, repeated along each axis.
  args:
    input: tensor
    dims: {type: ints, min: 0, doc: "The counts for the last axes, and for new ones before the first."}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3], dims: [2, 1]}]
  elsewhere:
    torch: {name: torch.tile}
    tensorflow: {name: tf.tile, args: {dims: multiples}, differs: &each It needs a count for each axis.}
    onnx: {name: Tile, args: {dims: repeats}, differs: *each}

- name: repeat_elements
  summary: Each slice along an axis, several times in a row.
  args:
    x: tensor
    rep: {type: int, min: 0}
    axis: {type: axis, default: 0}
  returns: tensor
  kind: composite
  examples: [{x: [2, 3], rep: 2}]
  elsewhere:
    torch: {name: torch.repeat_interleave, args: {x: input, rep: repeats, axis: dim}, defaults: {axis: null}}
    tensorflow: {name: tf.repeat, args: {x: input, rep: repeats}, defaults: {axis: null}}

- name: repeat_interleave
  summary: Each slice along an axis, as many times in a row as its count says.
  args:
    input: tensor
    repeats: {type: ints, min: 0, doc: "One count for all slices, or one for each."}
    axis: {type: axis, default: null, doc: "If none is given, the input is flattened."}
  returns: tensor
  kind: composite
  data_dependent: true
  examples: [{input: [2, 3], repeats: [1, 2], axis: 0}]
  elsewhere:
    torch: {name: torch.repeat_interleave, args: {axis: dim}}
    tensorflow: {name: tf.repeat}
