- name: max_unpool1d
  summary: Zeros in the shape of a max pooling's input, with each maximum back at its index.
  args:
    x: {type: tensor, doc: "[channels, length], or a batch of those."}
    indices: &indices {type: tensor, one_of: [int32, int64], promote: false, doc: "Within each channel. Of equal ones, the last wins."}
    kernel_size: {type: ints, length: 1, min: 1}
    stride: {type: ints, length: 1, min: 0, default: null, doc: The kernel size if it is none or 0.}
    padding: {type: ints, length: 1, min: 0, default: 0}
    output_size: &output_size
      type: ints
      min: 0
      default: null
      doc: The whole shape, or its spatial sizes. Each is within a stride of the usual one.
  returns: tensor
  dtypes: [reals]
  kind: composite
  examples: [{x: [1, 2, 2], indices: [1, 2, 2], kernel_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.max_unpool1d, args: {x: input}}
    onnx: &unpool
      name: MaxUnpool
      args: {x: X, indices: I, kernel_size: kernel_shape, stride: strides, padding: pads, output_size: output_shape}
      differs: Its indices are into the whole tensor.

- name: max_unpool2d
  summary: Zeros in the shape of a max pooling's input, with each maximum back at its index.
  args:
    x: {type: tensor, doc: "[channels, height, width], or a batch of those."}
    indices: *indices
    kernel_size: {type: ints, length: 2, min: 1}
    stride: {type: ints, length: 2, min: 0, default: null, doc: The kernel size if it is none or 0.}
    padding: {type: ints, length: 2, min: 0, default: 0}
    output_size: *output_size
  returns: tensor
  dtypes: [reals]
  kind: composite
  examples: [{x: [1, 2, 2, 2], indices: [1, 2, 2, 2], kernel_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.max_unpool2d, args: {x: input}}
    onnx: *unpool

- name: max_unpool3d
  summary: Zeros in the shape of a max pooling's input, with each maximum back at its index.
  args:
    x: {type: tensor, doc: "[channels, depth, height, width], or a batch of those."}
    indices: *indices
    kernel_size: {type: ints, length: 3, min: 1}
    stride: {type: ints, length: 3, min: 0, default: null, doc: The kernel size if it is none or 0.}
    padding: {type: ints, length: 3, min: 0, default: 0}
    output_size: *output_size
  returns: tensor
  dtypes: [reals]
  kind: composite
  examples: [{x: [1, 2, 2, 2, 2], indices: [1, 2, 2, 2, 2], kernel_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.max_unpool3d, args: {x: input}}
    onnx: *unpool
