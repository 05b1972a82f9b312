- name: bitwise_and
  summary: The bits that are set in both operands.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, integers]
  promote: wrapping
  kind: formula
  formula:
    - when: dtype == "bool"
      is: input and other
    - is: bitwise_and(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.bitwise_and}
    tensorflow: {name: tf.bitwise.bitwise_and, args: {input: x, other: y}}
    onnx: {name: BitwiseAnd, args: {input: A, other: B}}

- name: bitwise_or
  summary: The bits that are set in either operand.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, integers]
  promote: wrapping
  kind: formula
  formula:
    - when: dtype == "bool"
      is: input or other
    - is: bitwise_or(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.bitwise_or}
    tensorflow: {name: tf.bitwise.bitwise_or, args: {input: x, other: y}}
    onnx: {name: BitwiseOr, args: {input: A, other: B}}

- name: bitwise_xor
  summary: The bits that are set in exactly one of two operands.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, integers]
  promote: wrapping
  kind: formula
  formula: bitwise_xor(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.bitwise_xor}
    tensorflow: {name: tf.bitwise.bitwise_xor, args: {input: x, other: y}}
    onnx: {name: BitwiseXor, args: {input: A, other: B}}

- name: invert
  summary: Each element with all its bits changed.
  args: {x: tensor}
  returns: tensor
  dtypes: [bool, integers]
  kind: formula
  formula:
    - when: dtype == "bool"
      is: not x
    - is: bitwise_xor(x, -1)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.bitwise_not, args: {x: input}}
    tensorflow: {name: tf.bitwise.invert}
    onnx: {name: BitwiseNot, args: {x: X}}

- name: bitwise_left_shift
  summary: The bits of one operand, moved up by the count in another.
  description: A count that is negative, or the dtype's width or more, shifts every bit out.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [integers]
  kind: formula
  formula: bitwise_left_shift(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.bitwise_left_shift}
    tensorflow: {name: tf.bitwise.left_shift, args: {input: x, other: y}}
    onnx: {name: BitShift, args: {input: X, other: Y}, lacks: [direction], differs: Its direction must be LEFT.}

- name: bitwise_right_shift
  summary: The bits of one operand, moved down by the count in another. The sign is kept.
  description: A count that is negative, or the dtype's width or more, shifts every bit out.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [integers]
  kind: formula
  formula: bitwise_right_shift(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.bitwise_right_shift}
    tensorflow: {name: tf.bitwise.right_shift, args: {input: x, other: y}}
    onnx: {name: BitShift, args: {input: X, other: Y}, lacks: [direction], differs: Its direction must be RIGHT.}

- name: population_count
  summary: The number of bits that are set in each element, as uint8.
  args: {input_x: tensor}
  returns: tensor
  dtypes: [integers]
  kind: formula
  formula: cast(population_count(input_x), uint8)
  examples: [{input_x: [2, 3]}]
  elsewhere:
    tensorflow: {name: tf.raw_ops.PopulationCount, args: {input_x: x}}
