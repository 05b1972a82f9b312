- name: onnx_same_conv
  summary: A convolution that is padded to give ceil(size / stride) outputs.
  args:
    input: tensor
    weight: tensor
    bias: {type: tensor, default: null}
    stride: {type: ints, length: spatial, min: 1, default: 1}
    dilation: {type: ints, length: spatial, min: 1, default: 1}
    groups: {type: int, min: 1, default: 1}
    extra_first: {type: bool, default: false, doc: An odd cell of padding goes before the input.}
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{input: [1, 3, 8, 8], weight: [4, 3, 3, 3]}]

- name: onnx_same_pool
  summary: A pooling that is padded to give ceil(size / stride) outputs.
  args:
    input: tensor
    mode: {type: enum, name: PoolMode, choices: [max, mean]}
    window: {type: ints, length: spatial, min: 1}
    stride: {type: ints, length: spatial, min: 1, default: 1}
    dilation: {type: ints, length: spatial, min: 1, default: 1}
    count_padding: {type: bool, default: false}
    extra_first: {type: bool, default: false, doc: An odd cell of padding goes before the input.}
  returns: tensor
  dtypes: [reals]
  catalog: false
  kind: composite
  examples: [{input: [1, 2, 4, 4], mode: max, window: 2}]

- name: onnx_global_pool
  summary: The maximum or the mean over all spatial axes, which keep size 1.
  args:
    input: tensor
    mode: {type: enum, name: PoolMode, choices: [max, mean]}
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{input: [1, 2, 4, 4], mode: mean}]
  elsewhere:
    onnx: {name: GlobalAveragePool, args: {input: X}, extra: [mode]}

- name: onnx_conv_transpose
  summary: The transpose of a convolution, with filters of shape [channels, filters / groups, ...].
  args:
    input: tensor
    weight: tensor
    bias: {type: tensor, default: null}
    stride: {type: ints, length: spatial, min: 1, default: 1}
    pad_begin: {type: ints, length: spatial, min: 0, default: 0}
    pad_end: {type: ints, length: spatial, min: 0, default: 0}
    dilation: {type: ints, length: spatial, min: 1, default: 1}
    groups: {type: int, min: 1, default: 1}
    output_padding: {type: ints, length: spatial, min: 0, default: 0}
    output_sizes: {type: ints, min: 0, default: null, doc: "If given, the padding follows from these."}
    same: {type: bool, default: false, doc: The padding makes each size its stride times as large.}
    extra_first: {type: bool, default: false, doc: An odd cell of padding comes off the start.}
  returns: tensor
  dtypes: [floats]
  promote: common
  catalog: false
  kind: composite
  examples: [{input: [1, 2, 4, 4], weight: [2, 3, 2, 2]}]
  elsewhere:
    onnx:
      name: ConvTranspose
      args: {input: X, weight: W, bias: B, stride: strides, dilation: dilations, groups: group, output_sizes: output_shape}
      extra: [pad_begin, pad_end, same, extra_first]
      lacks: [auto_pad, kernel_shape, pads]

- name: onnx_col2im
  summary: An image of any number of axes, from [batch, channels * cells, patches].
  args:
    input: tensor
    sizes: {type: ints, min: 0}
    window: {type: ints, min: 1}
    stride: {type: ints, min: 1, default: 1}
    pad_begin: {type: ints, min: 0, default: 0}
    pad_end: {type: ints, min: 0, default: 0}
    dilation: {type: ints, min: 1, default: 1}
  returns: tensor
  dtypes: [numbers]
  catalog: false
  kind: composite
  examples: [{input: [1, 2, 3], sizes: [4], window: [2]}]
