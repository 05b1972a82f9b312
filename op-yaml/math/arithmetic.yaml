- name: add
  summary: The sum of two operands.
  args: {input: operand, other: operand}
  returns: tensor
  promote: wrapping
  kind: formula
  formula: input + other
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.add}
    tensorflow: {name: tf.math.add, args: {input: x, other: y}}
    onnx: {name: Add, args: {input: A, other: B}}

- name: sub
  summary: The difference of two operands.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [numbers]
  promote: wrapping
  kind: formula
  formula: input - other
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.sub}
    tensorflow: {name: tf.math.subtract, args: {input: x, other: y}}
    onnx: {name: Sub, args: {input: A, other: B}}

- name: mul
  summary: The product of two operands.
  args: {input: operand, other: operand}
  returns: tensor
  promote: wrapping
  kind: formula
  formula: input * other
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.mul}
    tensorflow: {name: tf.math.multiply, args: {input: x, other: y}}
    onnx: {name: Mul, args: {input: A, other: B}}

- name: multiply
  summary: Another name for mul.
  args: {input: operand, other: operand}
  returns: tensor
  kind: alias
  alias_of: mul

- name: div
  summary: The quotient of two operands.
  args: &division
    input: operand
    other: operand
    rounding_mode:
      type: enum
      name: Rounding
      choices: [trunc, floor]
      default: null
      keyword_only: true
      doc: Round toward zero or down. Without it, integers give float32.
  returns: tensor
  kind: formula
  formula:
    - {when: rounding_mode == "trunc", is: "truncate_div(input, other)"}
    - {when: rounding_mode == "floor", is: "floor_divide(input, other)"}
    - {promote: floating, is: input / other}
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.div}
    tensorflow: {name: tf.math.divide, args: {input: x, other: y}, extra: [rounding_mode]}
    onnx: {name: Div, args: {input: A, other: B}, extra: [rounding_mode]}

- name: divide
  summary: Another name for div.
  args: *division
  returns: tensor
  kind: alias
  alias_of: div

- name: truncate_div
  summary: The quotient, rounded toward zero.
  args: {x: operand, y: operand}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: truncate_div(x, y)
  examples: [{x: [2, 3], y: [2, 3]}]
  elsewhere:
    tensorflow: {name: tf.truncatediv}

- name: floor_divide
  summary: The quotient, rounded down.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [reals]
  status: experimental
  kind: formula
  formula: floor_divide(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.floor_divide}
    tensorflow: {name: tf.math.floordiv, args: {input: x, other: y}}

- name: neg
  summary: Each element with its sign changed.
  args: {input: tensor}
  returns: tensor
  dtypes: [numbers]
  kind: formula
  formula: -input
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.neg}
    tensorflow: {name: tf.math.negative, args: {input: x}}
    onnx: {name: Neg, args: {input: X}}

- name: negative
  summary: Another name for neg.
  args: {input: tensor}
  returns: tensor
  kind: alias
  alias_of: neg

- name: abs
  summary: The magnitude of each element.
  args: {input: tensor}
  returns: tensor
  kind: formula
  formula: abs(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.abs}
    tensorflow: {name: tf.math.abs, args: {input: x}}
    onnx: {name: Abs, args: {input: X}}

- name: absolute
  summary: Another name for abs.
  args: {input: tensor}
  returns: tensor
  kind: alias
  alias_of: abs

- name: reciprocal
  summary: One over each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: 1 / input
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.reciprocal}
    tensorflow: {name: tf.math.reciprocal, args: {input: x}}
    onnx: {name: Reciprocal, args: {input: X}}

- name: maximum
  summary: The larger of two operands, or NaN if either is.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, reals]
  kind: formula
  formula: maximum(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.maximum}
    tensorflow: {name: tf.math.maximum, args: {input: x, other: y}}
    onnx: {name: Max, args: {input: data_0, other: data_0}}

- name: minimum
  summary: The smaller of two operands, or NaN if either is.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, reals]
  kind: formula
  formula: minimum(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.minimum}
    tensorflow: {name: tf.math.minimum, args: {input: x, other: y}}
    onnx: {name: Min, args: {input: data_0, other: data_0}}

- name: true_divide
  summary: Another name for div.
  args: {dividend: operand, divisor: operand}
  returns: tensor
  kind: alias
  alias_of: div

- name: floor_div
  summary: Another name for floor_divide.
  args: {x: operand, y: operand}
  returns: tensor
  kind: alias
  alias_of: floor_divide

- name: inv
  summary: The same as reciprocal.
  args: {x: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: 1 / x
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.reciprocal, args: {x: input}}
    tensorflow: {name: tf.math.reciprocal}
    onnx: {name: Reciprocal, args: {x: X}}
