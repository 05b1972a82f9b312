- name: ravel
  summary: The elements in one dimension. It is a view where that can be.
  args: {input: tensor}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.ravel}
    tensorflow: {name: tf.experimental.numpy.ravel, args: {input: a}}

- name: t
  summary: A view of a matrix's transpose. With fewer axes, the input itself.
  args: {input: tensor}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.t}
    tensorflow: {name: tf.transpose, args: {input: a}, lacks: [perm, conjugate]}
    onnx: {name: Transpose, args: {input: data}, lacks: [perm]}

- name: swapaxes
  summary: A view with two axes exchanged.
  args: {input: tensor, axis0: axis, axis1: axis}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3], axis0: 0, axis1: 1}]
  elsewhere:
    torch: {name: torch.swapaxes}
    tensorflow: {name: tf.experimental.numpy.swapaxes, args: {input: a, axis0: axis1, axis1: axis2}}

- name: swapdims
  summary: Another name for swapaxes.
  args: {input: tensor, dim0: axis, dim1: axis}
  returns: tensor
  kind: alias
  alias_of: swapaxes

- name: movedim
  summary: A view with some axes in new places, and the others in their order.
  args: &moving {x: tensor, source: ints, destination: ints}
  returns: tensor
  kind: composite
  examples: [{x: [2, 3, 4], source: 0, destination: -1}]
  elsewhere:
    torch: {name: torch.movedim, args: {x: input}}
    tensorflow: {name: tf.experimental.numpy.moveaxis, args: {x: a}}

- name: moveaxis
  summary: Another name for movedim.
  args: *moving
  returns: tensor
  kind: alias
  alias_of: movedim

- name: atleast_1d
  summary: A view of each tensor with at least one axis.
  args: &some {inputs: {type: tensors, or_one: true}}
  returns: one_or_many
  kind: composite
  examples: [{inputs: [[2]]}]
  elsewhere:
    torch: {name: torch.atleast_1d}
    tensorflow: {name: tf.experimental.numpy.atleast_1d, args: {inputs: arys}}

- name: atleast_2d
  summary: A view of each tensor with at least two axes. A vector becomes a row.
  args: *some
  returns: one_or_many
  kind: composite
  examples: [{inputs: [[2]]}]
  elsewhere:
    torch: {name: torch.atleast_2d}
    tensorflow: {name: tf.experimental.numpy.atleast_2d, args: {inputs: arys}}

- name: atleast_3d
  summary: A view of each tensor with at least three axes. The last is added last.
  args: *some
  returns: one_or_many
  kind: composite
  examples: [{inputs: [[2]]}]
  elsewhere:
    torch: {name: torch.atleast_3d}
    tensorflow: {name: tf.experimental.numpy.atleast_3d, args: {inputs: arys}}

- name: meshgrid
  summary: Views that repeat each of some vectors over the grid that they span.
  args:
    inputs: {type: tensors, variadic: true}
    indexing:
      type: enum
      name: Indexing
      choices: [xy, ij]
      default: xy
      keyword_only: true
      doc: With `xy`, the first two axes are exchanged.
  returns: tensors
  kind: composite
  examples: [{inputs: [[2], [3]]}]
  elsewhere:
    torch: {name: torch.meshgrid, defaults: {indexing: ij}}
    tensorflow: {name: tf.meshgrid, args: {inputs: args}}
