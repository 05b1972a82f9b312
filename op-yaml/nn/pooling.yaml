- name: max_pool2d
  summary: The largest element of each window of a batch of images, or NaN if one is.
  args:
    x: {type: tensor, doc: "[batch, channels, height, width]."}
    kernel_size: {type: ints, length: 2, min: 1}
    stride: {type: ints, length: 2, min: 1, default: null, doc: The kernel size if none is given.}
    padding: {type: ints, length: 2, min: 0, default: 0}
    dilation: {type: ints, length: 2, min: 1, default: 1}
    return_indices: {type: bool, default: false, doc: Also give each maximum's index within its image.}
    ceil_mode: &ceil {type: bool, default: false, doc: Keep a last window that overhangs the edge.}
  returns: {output: tensor, indices: {when: return_indices}}
  dtypes: [reals]
  kind: composite
  examples: [{x: [1, 2, 4, 4], kernel_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.max_pool2d, args: {x: input}}
    tensorflow:
      name: tf.nn.max_pool2d
      args: {x: input, kernel_size: ksize, stride: strides}
      extra: [dilation, return_indices, ceil_mode]
      lacks: [data_format]
    onnx:
      name: MaxPool
      args: {x: X, kernel_size: kernel_shape, stride: strides, padding: pads, dilation: dilations}
      extra: [return_indices]
      lacks: [auto_pad, storage_order]

- name: avg_pool2d
  summary: The mean of each window of a batch of images.
  args:
    input_x: {type: tensor, doc: "[batch, channels, height, width]."}
    kernel_size: {type: ints, length: 2, min: 1, default: 1}
    stride: {type: ints, length: 2, min: 1, default: 1}
    padding: {type: ints, length: 4, min: 0, default: 0, doc: "Top, bottom, left and right."}
    ceil_mode: *ceil
    count_include_pad: {type: bool, default: true, doc: Count the padding in the divisor.}
    divisor_override: {type: int, min: 0, default: 0, doc: "The divisor, unless it is 0."}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input_x: [1, 2, 4, 4], kernel_size: 2, stride: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.avg_pool2d, args: {input_x: input}}
    tensorflow:
      name: tf.nn.avg_pool2d
      args: {input_x: input, kernel_size: ksize, stride: strides}
      extra: [ceil_mode, count_include_pad, divisor_override]
      lacks: [data_format]
    onnx:
      name: AveragePool
      args: {input_x: X, kernel_size: kernel_shape, stride: strides, padding: pads}
      extra: [divisor_override]
      lacks: [auto_pad, dilations]
      defaults: {count_include_pad: false}
