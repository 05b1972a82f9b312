- name: onnx_slice
  summary: A view that slices several axes.
  args:
    input: tensor
    starts: ints
    ends: ints
    axes: {type: ints, default: null}
    steps: {type: ints, default: null}
  returns: tensor
  dtypes: [all]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], starts: [1], ends: [2]}]

- name: onnx_split
  summary: One of the `count` parts of an axis. Without `sizes`, only the last may be shorter.
  args:
    input: tensor
    axis: axis
    count: {type: int, min: 1}
    index: {type: int, min: 0}
    sizes: {type: ints, min: 0, default: null}
  returns: tensor
  dtypes: [all]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], axis: 1, count: 3, index: 1}]

- name: onnx_pad
  summary: The input with cells added at the ends of some axes, or removed where a count is negative.
  args:
    input: tensor
    pads: {type: ints, doc: "The count before each axis, then the count after each."}
    mode: {type: enum, name: OnnxPadMode, choices: [constant, edge, reflect, wrap], default: constant}
    value: {type: tensor, default: null}
    axes: {type: ints, default: null}
  returns: tensor
  catalog: false
  kind: composite
  examples: [{input: [2, 3], pads: [1, 0, 0, 2]}]

- name: onnx_range
  summary: The int64 numbers from `start` by `step`, up to `stop` and without it.
  args: {start: int, stop: int, step: int}
  returns: tensor
  catalog: false
  kind: composite
  examples: [{start: 0, stop: 4, step: 1}]

- name: onnx_gather_nd
  summary: The slices whose coordinates lie along the last axis of the indices.
  args:
    input: tensor
    indices: {type: tensor, one_of: [int64], promote: false}
    batch_dims: {type: int, min: 0, default: 0}
  returns: tensor
  catalog: false
  kind: composite
  examples: [{input: [2, 3], indices: [4, 2]}]

- name: onnx_one_hot
  summary: Along a new axis, `values[1]` at each index and `values[0]` elsewhere.
  args:
    indices: {type: tensor, one_of: [reals], promote: false}
    depth: {type: int, min: 0}
    values: tensor
    axis: {type: axis, extra: 1, default: -1}
  returns: tensor
  catalog: false
  kind: composite
  examples: [{indices: [2, 3], depth: 4, values: [2]}]

- name: onnx_eye_like
  summary: A bool matrix of the input's shape that is true on one diagonal.
  args: {input: tensor, diagonal: int}
  returns: tensor
  catalog: false
  kind: composite
  examples: [{input: [2, 3], diagonal: 0}]
  elsewhere:
    onnx: {name: EyeLike, args: {diagonal: k}, lacks: [dtype]}

- name: onnx_hardmax
  summary: One at the first largest element along an axis, and zero elsewhere.
  args: {input: tensor, axis: axis}
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], axis: 1}]
  elsewhere:
    onnx: {name: Hardmax}

- name: onnx_center_crop_pad
  summary: The middle of the input, or the input amid zeros, in new sizes.
  args:
    input: tensor
    sizes: {type: ints, min: 0}
    axes: {type: ints, default: null}
  returns: tensor
  catalog: false
  kind: composite
  examples: [{input: [2, 3], sizes: [4, 1]}]
  elsewhere:
    onnx: {name: CenterCropPad, args: {input: input_data, sizes: shape}}
