- name: assign
  summary: Stores a value in a tensor, broadcast to its shape and cast to its dtype.
  args:
    variable: tensor
    value: {type: operand, promote: false}
  returns: tensor
  kind: composite
  writes: variable
  examples: [{variable: [2, 3], value: [2, 3]}]
  elsewhere:
    torch: {name: torch.Tensor.copy_}
    tensorflow: {name: tf.Variable.assign}
