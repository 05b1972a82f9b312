- name: unfold
  summary: The patches of images as columns, in the shape [batch, channels * cells of a patch, patches].
  args:
    input: {type: tensor, doc: "[channels, height, width], or a batch of those."}
    kernel_size: &pair {type: ints, length: 2, min: 1}
    dilation: &ones {type: ints, length: 2, min: 1, default: 1}
    padding: &zeros {type: ints, length: 2, min: 0, default: 0}
    stride: *ones
  returns: tensor
  status: experimental
  kind: composite
  examples: [{input: [1, 2, 4, 4], kernel_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.unfold}
    tensorflow:
      name: tf.image.extract_patches
      args: {input: images, kernel_size: sizes, dilation: rates, stride: strides}
      differs: Channels come last, in the input and in each patch.

- name: fold
  summary: Images in which each pixel is the sum of the cells of the patches that cover it.
  args:
    input: {type: tensor, doc: What unfold gives.}
    output_size: &sizes {type: ints, length: 2, min: 0}
    kernel_size: *pair
    dilation: *ones
    padding: *zeros
    stride: *ones
  returns: tensor
  dtypes: [numbers]
  kind: composite
  examples: [{input: [1, 8, 9], output_size: 4, kernel_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.fold}
    onnx:
      name: Col2Im
      args: {output_size: image_shape, kernel_size: block_shape, dilation: dilations, padding: pads, stride: strides}

- name: col2im
  summary: fold, of patches whose channels have an axis of their own.
  args:
    input_x: {type: tensor, doc: "[channels, cells of a patch, patches], or a batch of those."}
    output_size: *sizes
    kernel_size: *pair
    dilation: *pair
    padding_value: {type: ints, length: 2, min: 0, doc: The padding's size.}
    stride: *pair
  returns: tensor
  dtypes: [numbers]
  kind: composite
  examples: [{input_x: [1, 2, 4, 9], output_size: 4, kernel_size: 2, dilation: 1, padding_value: 0, stride: 1}]
  elsewhere:
    torch:
      name: torch.nn.functional.fold
      args: {input_x: input, padding_value: padding}
      differs: Channels and cells are one axis there.
