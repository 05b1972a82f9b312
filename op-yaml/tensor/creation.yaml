- name: full
  summary: A tensor filled with one value.
  args:
    size: {type: shape, min: 0}
    fill_value: scalar
    dtype:
      type: dtype
      default: null
      one_of: [bool, numbers]
      keyword_only: true
      doc: "If none is given: bool, int64, float32 or complex64, as the value is."
  returns: tensor
  kind: primitive
  examples: [{size: [2, 3], fill_value: 1}]
  elsewhere:
    torch: {name: torch.full}
    tensorflow: {name: tf.fill, args: {size: dims, fill_value: value}, extra: [dtype], lacks: [layout]}
    onnx: {name: ConstantOfShape, args: {size: input, fill_value: value}, extra: [dtype]}

- name: ones
  summary: A tensor filled with ones.
  args:
    shape: {type: shape, min: 0}
    dtype: &dtype {type: dtype, default: null, one_of: [bool, numbers], doc: float32 if none is given.}
  returns: tensor
  kind: composite
  notices:
    - kind: deprecated
      when: is_tensor(shape) and eager
      text: A tensor as the shape is deprecated. Pass the shape as integers.
  examples: [{shape: [2, 2]}]
  elsewhere:
    torch: {name: torch.ones, args: {shape: size}, lacks: [out, layout, device, requires_grad]}
    tensorflow: {name: tf.ones, lacks: [layout]}

- name: zeros
  summary: A tensor filled with zeros.
  args:
    size: {type: shape, min: 0}
    dtype: *dtype
  returns: tensor
  kind: composite
  notices:
    - kind: deprecated
      when: is_tensor(size) and eager
      text: A tensor as the size is deprecated. Pass the size as integers.
  examples: [{size: [2, 2]}]
  elsewhere:
    torch: {name: torch.zeros, lacks: [out, layout, device, requires_grad]}
    tensorflow: {name: tf.zeros, args: {size: shape}, lacks: [layout]}
