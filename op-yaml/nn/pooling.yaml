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
    onnx: &max_pool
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
    count_include_pad: &counted {type: bool, default: true, doc: Count the padding in the divisor.}
    divisor_override: &divisor {type: int, min: 0, default: 0, doc: "The divisor, unless it is 0."}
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
    onnx: &average_pool
      name: AveragePool
      args: {input_x: X, kernel_size: kernel_shape, stride: strides, padding: pads}
      extra: [divisor_override]
      lacks: [auto_pad, dilations]
      defaults: {count_include_pad: false}

- name: max_pool3d
  summary: The largest element of each window of a batch of volumes, or NaN if one is.
  args:
    x: {type: tensor, doc: "[batch, channels, depth, height, width]."}
    kernel_size: {type: ints, length: 3, min: 1}
    stride: {type: ints, length: 3, min: 1, default: null, doc: The kernel size if none is given.}
    padding: {type: ints, length: 3, min: 0, default: 0}
    dilation: {type: ints, length: 3, min: 1, default: 1}
    ceil_mode: *ceil
    return_indices: {type: bool, default: false, doc: Also give each maximum's index within its volume.}
  returns: {output: tensor, indices: {when: return_indices}}
  dtypes: [reals]
  kind: composite
  examples: [{x: [1, 2, 2, 4, 4], kernel_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.max_pool3d, args: {x: input}}
    tensorflow:
      name: tf.nn.max_pool3d
      args: {x: input, kernel_size: ksize, stride: strides}
      extra: [dilation, ceil_mode, return_indices]
      lacks: [data_format]
    onnx: *max_pool

- name: avg_pool1d
  summary: The mean of each window of a batch of sequences.
  args:
    input_x: {type: tensor, doc: "[batch, channels, length]."}
    kernel_size: {type: ints, length: 1, min: 1, default: 1}
    stride: {type: ints, length: 1, min: 1, default: 1}
    padding: {type: ints, length: 1, min: 0, default: 0}
    ceil_mode: *ceil
    count_include_pad: *counted
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input_x: [1, 2, 4], kernel_size: 2, stride: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.avg_pool1d, args: {input_x: input}, defaults: {stride: null}}
    tensorflow:
      name: tf.nn.avg_pool1d
      args: {input_x: input, kernel_size: ksize, stride: strides}
      extra: [ceil_mode, count_include_pad]
      lacks: [data_format]
    onnx:
      name: AveragePool
      args: {input_x: X, kernel_size: kernel_shape, stride: strides, padding: pads}
      lacks: [auto_pad, dilations]
      defaults: {count_include_pad: false}

- name: avg_pool3d
  summary: The mean of each window of a batch of volumes.
  args:
    input_x: {type: tensor, doc: "[batch, channels, depth, height, width]."}
    kernel_size: {type: ints, length: 3, min: 1, default: 1}
    stride: {type: ints, length: 3, min: 1, default: 1}
    padding: {type: ints, length: 6, min: 0, default: 0, doc: "Front, back, top, bottom, left and right."}
    ceil_mode: *ceil
    count_include_pad: *counted
    divisor_override: *divisor
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input_x: [1, 2, 2, 4, 4], kernel_size: 2, stride: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.avg_pool3d, args: {input_x: input}, defaults: {stride: null, divisor_override: null}}
    tensorflow:
      name: tf.nn.avg_pool3d
      args: {input_x: input, kernel_size: ksize, stride: strides}
      extra: [ceil_mode, count_include_pad, divisor_override]
      lacks: [data_format]
    onnx: *average_pool

- name: lp_pool1d
  summary: The p-th root of the sum of the p-th powers of each window of sequences.
  description: A window that overhangs the edge counts as filled with the mean of its powers.
  args:
    x: {type: tensor, doc: "[channels, length], or a batch of those."}
    norm_type: {type: float, doc: "p, which is not 0. Infinity gives the maximum."}
    kernel_size: {type: ints, length: 1, min: 1}
    stride: {type: ints, length: 1, min: 1, default: null, doc: The kernel size if none is given.}
    ceil_mode: *ceil
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{x: [1, 2, 4], norm_type: 2, kernel_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.lp_pool1d, args: {x: input}}
    onnx:
      name: LpPool
      args: {x: X, norm_type: p, kernel_size: kernel_shape, stride: strides}
      lacks: [auto_pad, dilations, pads]
      differs: It takes the powers of magnitudes.

- name: lp_pool2d
  summary: The p-th root of the sum of the p-th powers of each window of images.
  description: A window that overhangs the edge counts as filled with the mean of its powers.
  args:
    x: {type: tensor, doc: "[channels, height, width], or a batch of those."}
    norm_type: {type: float, doc: "p, which is not 0. Infinity gives the maximum."}
    kernel_size: {type: ints, length: 2, min: 1}
    stride: {type: ints, length: 2, min: 1, default: null, doc: The kernel size if none is given.}
    ceil_mode: *ceil
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{x: [1, 2, 4, 4], norm_type: 2, kernel_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.lp_pool2d, args: {x: input}}
    onnx:
      name: LpPool
      args: {x: X, norm_type: p, kernel_size: kernel_shape, stride: strides}
      lacks: [auto_pad, dilations, pads]
      differs: It takes the powers of magnitudes.
