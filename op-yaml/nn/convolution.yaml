- name: conv2d
  summary: The cross-correlation of a batch of images with a set of filters.
  args:
    input: {type: tensor, doc: "[batch, channels, height, width]."}
    weight: {type: tensor, doc: "[filters, channels / groups, height, width]."}
    bias: &bias {type: tensor, default: null, doc: "[filters]."}
    stride: {type: ints, length: 2, min: 1, default: 1}
    pad_mode: &pad_mode
      type: enum
      name: PadMode
      choices: [valid, same, pad]
      default: valid
      doc: "`valid` pads nothing, `same` gives ceil(size / stride) outputs, and `pad` uses `padding`."
    padding: {type: ints, length: 2, min: 0, default: 0, doc: Zeros on both sides of the height and the width.}
    dilation: {type: ints, length: 2, min: 1, default: 1}
    groups: &groups {type: int, min: 1, default: 1}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input: [1, 3, 8, 8], weight: [4, 3, 3, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.conv2d, extra: [pad_mode]}
    tensorflow:
      name: tf.nn.conv2d
      args: {weight: filters, stride: strides, dilation: dilations}
      extra: [bias, pad_mode, groups]
      lacks: [data_format]
    onnx: &conv
      name: Conv
      args: {input: X, weight: W, bias: B, stride: strides, pad_mode: auto_pad, padding: pads, dilation: dilations, groups: group}
      lacks: [kernel_shape]
      defaults: {pad_mode: NOTSET}

- name: conv1d
  summary: The cross-correlation of a batch of sequences with a set of filters.
  args:
    input: {type: tensor, doc: "[batch, channels, length]."}
    weight: {type: tensor, doc: "[filters, channels / groups, length]."}
    bias: *bias
    stride: {type: ints, length: 1, min: 1, default: 1}
    pad_mode: *pad_mode
    padding: {type: ints, length: 1, min: 0, default: 0, doc: Zeros on both sides.}
    dilation: {type: ints, length: 1, min: 1, default: 1}
    groups: *groups
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input: [1, 3, 4], weight: [4, 3, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.conv1d, extra: [pad_mode]}
    tensorflow:
      name: tf.nn.conv1d
      args: {weight: filters, bias: dilations}
      extra: [pad_mode, dilation, groups]
      lacks: [data_format]
      differs: Channels come last.
    onnx: *conv

- name: conv3d
  summary: The cross-correlation of a batch of volumes with a set of filters.
  args:
    input: {type: tensor, doc: "[batch, channels, depth, height, width]."}
    weight: {type: tensor, doc: "[filters, channels / groups, depth, height, width]."}
    bias: *bias
    stride: {type: ints, length: 3, min: 1, default: 1}
    pad_mode: *pad_mode
    padding: {type: ints, length: 3, min: 0, default: 0, doc: Zeros on both sides.}
    dilation: {type: ints, length: 3, min: 1, default: 1}
    groups: *groups
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input: [1, 3, 4, 4, 4], weight: [4, 3, 3, 3, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.conv3d, extra: [pad_mode]}
    tensorflow:
      name: tf.nn.conv3d
      args: {weight: filters, bias: strides, dilation: dilations}
      extra: [stride, pad_mode, groups]
      lacks: [data_format]
      differs: Channels come last.
    onnx: *conv

- name: deformable_conv2d
  summary: A convolution whose taps are moved by given offsets, and read the image bilinearly.
  args:
    x: {type: tensor, doc: "[batch, channels, height, width]. All around it is zero."}
    weight: {type: tensor, doc: "[filters, channels / groups, height, width]."}
    offsets:
      type: tensor
      doc: "For each output, channels that are [3, deformable_groups, taps]: a tap's move along the width and the height, and a factor."
    kernel_size: {type: ints, length: 2, min: 1}
    strides: {type: ints, length: 4, min: 1, doc: The first two are 1.}
    padding: {type: ints, length: 4, min: 0, doc: "Top, bottom, left and right."}
    bias: *bias
    dilations: {type: ints, length: 4, min: 1, default: [1, 1, 1, 1], doc: The first two are 1.}
    groups: *groups
    deformable_groups: {type: int, min: 1, default: 1, doc: The groups of channels that have offsets of their own.}
    modulated: {type: bool, default: true, doc: "If false, `offsets` has no factors."}
  returns: tensor
  dtypes: [floats]
  promote: common
  status: experimental
  kind: composite
  examples:
    - {x: [1, 2, 3, 3], weight: [4, 2, 2, 2], offsets: [1, 12, 2, 2], kernel_size: 2, strides: 1, padding: 0}
  elsewhere:
    onnx:
      name: DeformConv
      args: {x: X, weight: W, offsets: offset, kernel_size: kernel_shape, padding: pads, bias: B, groups: group, deformable_groups: offset_group}
      extra: [modulated]
      lacks: [mask]
      differs: "Its offsets are [groups, taps, 2] with the height first, and the factors are `mask`."
