- name: floor
  summary: The largest integer that is not above each element.
  args: {input: tensor}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: floor(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.floor}
    tensorflow: {name: tf.math.floor}
    onnx: {name: Floor}

- name: ceil
  summary: The smallest integer that is not below each element.
  args: {input: tensor}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: ceil(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.ceil}
    tensorflow: {name: tf.math.ceil}
    onnx: {name: Ceil}
