- name: conv2d
  summary: The cross-correlation of a batch of images with a set of filters.
  args:
    input: {type: tensor, doc: "[batch, channels, height, width]."}
    weight: {type: tensor, doc: "[filters, channels / groups, height, width]."}
    bias: {type: tensor, default: null, doc: "[filters]."}
    stride: {type: ints, length: 2, min: 1, default: 1}
    pad_mode:
      type: enum
      name: PadMode
      choices: [valid, same, pad]
      default: valid
      doc: "`valid` pads nothing, `same` gives ceil(size / stride) outputs, and `pad` uses `padding`."
    padding: {type: ints, length: 2, min: 0, default: 0, doc: Zeros on both sides of the height and the width.}
    dilation: {type: ints, length: 2, min: 1, default: 1}
    groups: {type: int, min: 1, default: 1}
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
    onnx:
      name: Conv
      args: {input: X, weight: W, bias: B, stride: strides, pad_mode: auto_pad, padding: pads, dilation: dilations, groups: group}
      lacks: [kernel_shape]
      defaults: {pad_mode: NOTSET}
