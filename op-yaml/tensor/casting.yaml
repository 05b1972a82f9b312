- name: cast
  summary: The elements in another dtype.
  description: |
    Floats become integers by truncation and saturate, and NaN becomes 0. Integers wrap.
    A complex number that becomes real loses its imaginary part.
  args:
    input: operand
    dtype: {type: dtype, one_of: [bool, numbers]}
  returns: tensor
  kind: formula
  formula: cast(input, dtype)
  examples: [{input: [2, 3], dtype: float32}]
  elsewhere:
    torch: {name: torch.Tensor.to}
    tensorflow: {name: tf.cast, args: {input: x}}
    onnx: {name: Cast, args: {dtype: to}, lacks: [round_mode, saturate]}
