- name: logical_and
  summary: Whether both operands are other than zero.
  args: {input: operand, other: operand}
  returns: tensor
  promote: exact
  kind: formula
  formula: input and other
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.logical_and}
    tensorflow: {name: tf.math.logical_and}
    onnx: {name: And}

- name: logical_or
  summary: Whether either operand is other than zero.
  args: {input: operand, other: operand}
  returns: tensor
  promote: exact
  kind: formula
  formula: input or other
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.logical_or}
    tensorflow: {name: tf.math.logical_or}
    onnx: {name: Or}

- name: logical_not
  summary: Whether each element is zero.
  args: {input: tensor}
  returns: tensor
  kind: formula
  formula: not input
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.logical_not}
    tensorflow: {name: tf.math.logical_not}
    onnx: {name: Not}

- name: where
  summary: Elements of one operand where a condition holds, and of another elsewhere.
  args:
    condition: {type: tensor, one_of: [bool], promote: false}
    input: operand
    other: operand
  returns: tensor
  kind: formula
  formula: where(condition, input, other)
  examples: [{condition: [2, 3], input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.where}
    tensorflow: {name: tf.where, args: {input: x, other: y}}
    onnx: {name: Where}
