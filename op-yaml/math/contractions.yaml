- name: einsum
  summary: Sums of products, written with a letter for each axis, as in "ij,jk->ik".
  description: |
    A letter that the result lacks is summed over, and one that an operand repeats takes its diagonal.
    `...` stands for the axes that have no letter. Those broadcast, and so does any axis of size 1.
    Without `->`, the result has `...` and then the letters that come once, capitals first.
    Python also takes `einsum(a, [0, 1], b, [1, 2], [0, 2])`, with numbers below 52 and `...`.
    Operands are multiplied in the order that needs the fewest multiplications, if there are at most ten.
  args:
    equation: string
    operands: {type: tensors, variadic: true}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{equation: "ij,jk->ik", operands: [[2, 3], [3, 4]]}]
  elsewhere:
    torch: {name: torch.einsum}
    tensorflow: {name: tf.einsum, args: {operands: inputs}}
    onnx: {name: Einsum, args: {operands: Inputs}}

- name: tensor_dot
  summary: Sums of products over pairs of axes. The result has the other axes of x1, then those of x2.
  args:
    x1: tensor
    x2: tensor
    axes: {type: any, doc: "The axes of x1 and those of x2, or a count of x1's last axes and x2's first."}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{x1: [2, 3], x2: [3, 4], axes: 1}]
  elsewhere:
    torch: {name: torch.tensordot, args: {x1: a, x2: b, axes: dims}}
    tensorflow: {name: tf.tensordot, args: {x1: a, x2: b}}

- name: dot
  summary: Sums of products over the input's last axis and the other's last but one, or its only one.
  args: {input: tensor, other: tensor}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{input: [2, 3], other: [3, 4]}]
  elsewhere:
    torch: {name: torch.dot, args: {other: tensor}, differs: It takes vectors only.}
    tensorflow: {name: tf.experimental.numpy.dot, args: {input: a, other: b}}

- name: inner
  summary: Sums of products over the last axes. A 0-d operand scales the other.
  args: {input: tensor, other: tensor}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{input: [2, 3], other: [4, 3]}]
  elsewhere:
    torch: {name: torch.inner}
    tensorflow: {name: tf.experimental.numpy.inner, args: {input: a, other: b}}

- name: batch_dot
  summary: Sums of products over one pair of axes, for each item along the first axis.
  description: Two batches of vectors give shape [batch, 1].
  args:
    x1: tensor
    x2: tensor
    axes:
      type: ints
      length: 2
      default: null
      doc: One axis of each. By default x1's last, and x2's last but one unless that is the batch.
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{x1: [5, 2, 3], x2: [5, 3, 4]}]
  elsewhere:
    tensorflow: {name: tf.keras.backend.batch_dot, args: {x1: x, x2: y}}
