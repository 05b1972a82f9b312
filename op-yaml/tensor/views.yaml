- name: reshape
  summary: The same elements in another shape. It copies only if no view can have that shape.
  args:
    input: tensor
    shape: {type: shape, min: -1, doc: "One size may be -1, and is then worked out."}
  returns: tensor
  kind: view
  examples: [{input: [2, 3], shape: [3, 2]}]
  elsewhere:
    torch: {name: torch.reshape}
    tensorflow: {name: tf.reshape, args: {input: tensor}}
    onnx: {name: Reshape, args: {input: data}, lacks: [allowzero]}

- name: transpose
  summary: A view with its axes in another order.
  args: {input: tensor, input_perm: ints}
  returns: tensor
  kind: view
  examples: [{input: [2, 3], input_perm: [1, 0]}]
  elsewhere:
    torch: {name: torch.permute, args: {input_perm: dims}}
    tensorflow: {name: tf.transpose, args: {input: a, input_perm: perm}, lacks: [conjugate]}
    onnx: {name: Transpose, args: {input: data, input_perm: perm}}

- name: permute
  summary: Another name for transpose.
  args: {input: tensor, axis: ints}
  returns: tensor
  kind: alias
  alias_of: transpose

- name: broadcast_to
  summary: A view that repeats the input to fill a shape.
  args:
    input: tensor
    shape: {type: shape, min: -1, doc: A size of -1 keeps the input's.}
  returns: tensor
  kind: view
  examples: [{input: [1, 3], shape: [2, 3]}]
  elsewhere:
    torch: {name: torch.broadcast_to, args: {shape: size}}
    tensorflow: {name: tf.broadcast_to}

- name: expand_dims
  summary: A view with one more axis, of size 1.
  args:
    input_x: tensor
    axis: {type: axis, extra: 1}
  returns: tensor
  kind: view
  examples: [{input_x: [2, 3], axis: 1}]
  elsewhere:
    torch: {name: torch.unsqueeze, args: {input_x: input, axis: dim}}
    tensorflow: {name: tf.expand_dims, args: {input_x: input}}
    onnx: {name: Unsqueeze, args: {input_x: data, axis: axes}}

- name: squeeze
  summary: A view without some axes of size 1.
  args:
    input: tensor
    axis: {type: ints, default: null, doc: "If none is given, every axis of size 1."}
  returns: tensor
  status: experimental
  kind: view
  examples: [{input: [2, 1, 3]}]
  elsewhere:
    torch: {name: torch.squeeze, args: {axis: dim}}
    tensorflow: {name: tf.squeeze}
    onnx: {name: Squeeze, args: {input: data, axis: axes}}

- name: slice_axis
  summary: The view that Python's `start:stop:step` selects along one axis.
  args:
    input: tensor
    axis: axis
    start: {type: int, default: null}
    stop: {type: int, default: null}
    step: {type: int, default: 1}
  returns: tensor
  catalog: false
  kind: view
  examples: [{input: [2, 3], axis: 1, start: 1}]

- name: index_axis
  summary: The view at one index of an axis, without that axis. A negative index counts from the end.
  args: {input: tensor, axis: axis, index: int}
  returns: tensor
  catalog: false
  kind: view
  examples: [{input: [2, 3], axis: 0, index: 1}]

- name: unsqueeze
  summary: Another name for expand_dims.
  args: {input: tensor, dim: {type: axis, extra: 1}}
  returns: tensor
  kind: alias
  alias_of: expand_dims

- name: diagonal
  summary: A view of the diagonals that two axes span, as the last axis.
  args:
    input: tensor
    offset: {type: int, default: 0, doc: Above the main diagonal if it is positive.}
    dim1: {type: axis, default: 0}
    dim2: {type: axis, default: 1}
  returns: tensor
  kind: view
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.diagonal}
    tensorflow: {name: tf.experimental.numpy.diagonal, args: {input: a, dim1: axis1, dim2: axis2}}

- name: view_as_real
  summary: A view of complex numbers as pairs of their parts, along a new last axis.
  args: {input: tensor}
  returns: tensor
  dtypes: [complex]
  kind: view
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.view_as_real}

- name: sliding_windows
  summary: A view of the windows along an axis. That axis counts them, and a new last one runs within each.
  args:
    input: tensor
    axis: axis
    size: {type: int, min: 1}
    step: {type: int, min: 1, default: 1}
    dilation: {type: int, min: 1, default: 1}
  returns: tensor
  catalog: false
  kind: view
  examples: [{input: [2, 5], axis: 1, size: 2}]
