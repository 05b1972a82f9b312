- name: pad
  summary: The input with elements added at the ends of its last axes, or removed where a count is negative.
  description: |
    `reflect` mirrors the input about its first and last elements, `replicate` repeats those, and
    `circular` repeats what is left after removal. Padding may be longer than the axis.
  args:
    input_x: tensor
    padding: {type: ints, doc: "The counts before and after the last axis, then those of the axis before it, and so on."}
    mode: {type: enum, name: PaddingMode, choices: [constant, reflect, replicate, circular], default: constant}
    value: {type: operand, default: null, promote: false, doc: "What `constant` adds, by default 0."}
  returns: tensor
  kind: composite
  examples: [{input_x: [2, 3], padding: [1, 2]}]
  elsewhere:
    torch: {name: torch.nn.functional.pad, args: {input_x: input, padding: pad}}
    tensorflow:
      name: tf.pad
      args: {input_x: tensor, padding: paddings, value: constant_values}
      defaults: {mode: CONSTANT, value: 0}
      differs: It takes a pair for every axis from the first, and neither replicates nor wraps.
    onnx:
      name: Pad
      args: {input_x: data, padding: pads, value: constant_value}
      lacks: [axes]
      differs: It takes the count before each axis from the first, and then the count after each.

- name: padding
  summary: The input, whose last axis has size 1, with zeros after it along that axis.
  args:
    x: tensor
    pad_dim_size: {type: int, min: 1, default: 8, doc: The size of the result's last axis.}
  returns: tensor
  kind: composite
  examples: [{x: [2, 1]}]

- name: pixel_shuffle
  summary: Channels moved into square blocks of pixels, from [..., C r², H, W] to [..., C, H r, W r].
  args:
    input: tensor
    upscale_factor: {type: int, min: 1}
  returns: tensor
  kind: composite
  examples: [{input: [1, 4, 2, 3], upscale_factor: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.pixel_shuffle}
    onnx: {name: DepthToSpace, args: {upscale_factor: blocksize}, lacks: [mode], differs: It agrees in mode CRD.}

- name: pixel_unshuffle
  summary: Square blocks of pixels moved into channels, from [..., C, H r, W r] to [..., C r², H, W].
  args:
    input: tensor
    downscale_factor: {type: int, min: 1}
  returns: tensor
  kind: composite
  examples: [{input: [1, 1, 4, 6], downscale_factor: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.pixel_unshuffle}
    onnx: {name: SpaceToDepth, args: {downscale_factor: blocksize}, lacks: [mode], differs: It agrees in mode CRD.}
