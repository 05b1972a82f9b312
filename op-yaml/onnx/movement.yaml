- name: onnx_size
  summary: The number of elements, as a 0-d int64 tensor.
  args: {input: tensor}
  returns: tensor
  dtypes: [all]
  catalog: false
  kind: composite
  examples: [{input: [2, 3]}]

- name: onnx_reshape
  summary: A reshape in which a size of 0 keeps the input's size on that axis.
  args:
    input: tensor
    shape: {type: shape, min: -1}
  returns: tensor
  dtypes: [all]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], shape: [0, 3, 1]}]

- name: onnx_flatten
  summary: A matrix whose rows span the axes before `axis`, which may equal the rank.
  args: {input: tensor, axis: int}
  returns: tensor
  dtypes: [all]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], axis: 1}]

- name: onnx_unsqueeze
  summary: A view with axes of size 1 at some positions of the result.
  args: {input: tensor, axes: ints}
  returns: tensor
  dtypes: [all]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], axes: [0, -1]}]

- name: onnx_reverse_axes
  summary: A view with its axes in reverse order.
  args: {input: tensor}
  returns: tensor
  dtypes: [all]
  catalog: false
  kind: composite
  examples: [{input: [2, 3]}]

- name: onnx_expand
  summary: A view in the shape that the input and `shape` broadcast to.
  args:
    input: tensor
    shape: {type: shape, min: 0}
  returns: tensor
  dtypes: [all]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], shape: [4, 1, 3]}]
  elsewhere:
    onnx: {name: Expand}

- name: onnx_depth_to_space
  summary: Channels moved into square blocks of pixels.
  args:
    input: tensor
    block: {type: int, min: 1}
    channels_outermost: {type: bool, default: false, doc: "ONNX's mode CRD, not DCR."}
  returns: tensor
  catalog: false
  kind: composite
  examples: [{input: [1, 4, 2, 2], block: 2}]

- name: onnx_space_to_depth
  summary: Square blocks of pixels moved into channels.
  args:
    input: tensor
    block: {type: int, min: 1}
  returns: tensor
  catalog: false
  kind: composite
  examples: [{input: [1, 1, 4, 4], block: 2}]
