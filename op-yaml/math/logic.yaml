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
    tensorflow: {name: tf.math.logical_and, args: {input: x, other: y}}
    onnx: {name: And, args: {input: A, other: B}}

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
    tensorflow: {name: tf.math.logical_or, args: {input: x, other: y}}
    onnx: {name: Or, args: {input: A, other: B}}

- name: logical_not
  summary: Whether each element is zero.
  args: {input: tensor}
  returns: tensor
  kind: formula
  formula: not input
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.logical_not}
    tensorflow: {name: tf.math.logical_not, args: {input: x}}
    onnx: {name: Not, args: {input: X}}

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
    onnx: {name: Where, args: {input: X, other: Y}}

- name: logical_xor
  summary: Whether exactly one of two operands is other than zero.
  args: {input: operand, other: operand}
  returns: tensor
  promote: exact
  kind: formula
  formula: cast(input, bool) != cast(other, bool)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.logical_xor}
    tensorflow: {name: tf.math.logical_xor, args: {input: x, other: y}}
    onnx: {name: Xor, args: {input: A, other: B}}

- name: select
  summary: The same as where.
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
    onnx: {name: Where, args: {input: X, other: Y}}

- name: masked_fill
  summary: The input, with a value in its place where a mask is true. The result has the input's dtype.
  args:
    input_x: tensor
    mask: {type: tensor, one_of: [bool], promote: false}
    value: operand
  returns: tensor
  kind: formula
  formula:
    - when: is_complex(value) and not is_complex(input_x)
      promote: none
      is: fail("a complex value does not fit a real tensor")
    # Promotion refuses an integer that does not fit.
    - when: is_integer(input_x) and is_integer(value) and not is_tensor(value)
      is: where(mask, value, input_x)
    - promote: none
      is: where(mask, cast(value, dtype(input_x)), input_x)
  examples: [{input_x: [2, 3], mask: [2, 3], value: 1}]
  elsewhere:
    torch: {name: torch.masked_fill, args: {input_x: input}}
