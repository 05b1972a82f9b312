- name: equal
  summary: Whether two operands are equal.
  args: {input: operand, other: operand}
  returns: tensor
  promote: exact
  kind: formula
  formula: input == other
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.eq}
    tensorflow: {name: tf.math.equal, args: {input: x, other: y}}
    onnx: {name: Equal, args: {input: A, other: B}}

- name: ne
  summary: Whether two operands differ.
  args: {input: operand, other: operand}
  returns: tensor
  promote: exact
  kind: formula
  formula: input != other
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.ne}
    tensorflow: {name: tf.math.not_equal, args: {input: x, other: y}}

- name: not_equal
  summary: Another name for ne.
  args: {input: operand, other: operand}
  returns: tensor
  kind: alias
  alias_of: ne

- name: less
  summary: Whether one operand is below another.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, reals]
  promote: exact
  kind: formula
  formula: input < other
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.lt}
    tensorflow: {name: tf.math.less, args: {input: x, other: y}}
    onnx: {name: Less, args: {input: A, other: B}}

- name: lt
  summary: Another name for less.
  args: {input: operand, other: operand}
  returns: tensor
  kind: alias
  alias_of: less

- name: less_equal
  summary: Whether one operand is at most another.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, reals]
  promote: exact
  kind: formula
  formula: input <= other
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.le}
    tensorflow: {name: tf.math.less_equal, args: {input: x, other: y}}
    onnx: {name: LessOrEqual, args: {input: A, other: B}}

- name: greater
  summary: Whether one operand is above another.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, reals]
  promote: exact
  kind: formula
  formula: other < input
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.gt}
    tensorflow: {name: tf.math.greater, args: {input: x, other: y}}
    onnx: {name: Greater, args: {input: A, other: B}}

- name: greater_equal
  summary: Whether one operand is at least another.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, reals]
  promote: exact
  kind: formula
  formula: other <= input
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.ge}
    tensorflow: {name: tf.math.greater_equal, args: {input: x, other: y}}
    onnx: {name: GreaterOrEqual, args: {input: A, other: B}}

- name: isnan
  summary: Whether each element is NaN.
  args: {input: tensor}
  returns: tensor
  kind: formula
  formula: input != input
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.isnan}
    tensorflow: {name: tf.math.is_nan, args: {input: x}}
    onnx: {name: IsNaN, args: {input: X}}

- name: eq
  summary: The same as equal.
  args: {input: operand, other: operand}
  returns: tensor
  promote: exact
  kind: formula
  formula: input == other
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.eq}
    tensorflow: {name: tf.math.equal, args: {input: x, other: y}}
    onnx: {name: Equal, args: {input: A, other: B}}

- name: le
  summary: The same as less_equal.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, reals]
  promote: exact
  kind: formula
  formula: input <= other
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.le}
    tensorflow: {name: tf.math.less_equal, args: {input: x, other: y}}
    onnx: {name: LessOrEqual, args: {input: A, other: B}}

- name: gt
  summary: The same as greater.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, reals]
  promote: exact
  kind: formula
  formula: other < input
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.gt}
    tensorflow: {name: tf.math.greater, args: {input: x, other: y}}
    onnx: {name: Greater, args: {input: A, other: B}}

- name: ge
  summary: The same as greater_equal.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, reals]
  promote: exact
  kind: formula
  formula: other <= input
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.ge}
    tensorflow: {name: tf.math.greater_equal, args: {input: x, other: y}}
    onnx: {name: GreaterOrEqual, args: {input: A, other: B}}
