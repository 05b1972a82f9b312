- name: isfinite
  summary: Whether each element is neither infinite nor NaN.
  args: {input: tensor}
  returns: tensor
  kind: formula
  formula:
    - when: is_complex(dtype)
      is: isfinite(real(input)) and isfinite(imag(input))
    - is: abs(input) < inf
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.isfinite}
    tensorflow: {name: tf.math.is_finite, args: {input: x}}

- name: isinf
  summary: Whether each element, or either of its parts, is infinite.
  args: {input: tensor}
  returns: tensor
  status: experimental
  kind: formula
  formula:
    - when: is_complex(dtype)
      is: isinf(real(input)) or isinf(imag(input))
    - is: abs(input) == inf
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.isinf}
    tensorflow: {name: tf.math.is_inf, args: {input: x}}
    onnx: {name: IsInf, args: {input: X}, lacks: [detect_negative, detect_positive]}

- name: isneginf
  summary: Whether each element is negative infinity.
  args: {input: tensor}
  returns: tensor
  dtypes: [bool, reals]
  kind: formula
  formula: input == -inf
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.isneginf}
    tensorflow: {name: tf.experimental.numpy.isneginf, args: {input: x}}
    onnx: {name: IsInf, args: {input: X}, lacks: [detect_negative, detect_positive], differs: Its `detect_positive` must be 0.}

- name: isposinf
  summary: Whether each element is positive infinity.
  args: {input: tensor}
  returns: tensor
  dtypes: [bool, reals]
  kind: formula
  formula: input == inf
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.isposinf}
    tensorflow: {name: tf.experimental.numpy.isposinf, args: {input: x}}
    onnx: {name: IsInf, args: {input: X}, lacks: [detect_negative, detect_positive], differs: Its `detect_negative` must be 0.}

- name: absolute_difference
  summary: The magnitude of a difference. That of integers cannot wrap, and is float64.
  args: {input: operand, other: operand}
  returns: tensor
  catalog: false
  kind: formula
  formula:
    - when: is_floating(dtype) or is_complex(dtype)
      is: abs(input - other)
    - is: cast(cast(maximum(input, other), uint64) - cast(minimum(input, other), uint64), float64)
  examples: [{input: [2, 3], other: [2, 3]}]

- name: isclose
  summary: Whether two operands are equal, or are finite and at most atol + rtol * |other| apart.
  args:
    input: operand
    other: operand
    rtol: {type: float, default: 1e-5}
    atol: {type: float, default: 1e-8}
    equal_nan: {type: bool, default: false, doc: Count two NaNs as close.}
  returns: tensor
  promote: exact
  kind: formula
  formula:
    - when: rtol < 0 or atol < 0
      is: fail("rtol and atol must not be negative")
    - when: equal_nan
      is: isclose(input, other, rtol, atol) or (isnan(input) and isnan(other))
    - when: is_floating(dtype) or is_complex(dtype)
      is: input == other or (abs(input - other) <= atol + rtol * abs(other) and abs(input - other) < inf)
    - is: absolute_difference(input, other) <= atol + rtol * abs(cast(other, float64))
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.isclose}
    tensorflow: {name: tf.experimental.numpy.isclose, args: {input: a, other: b}}

- name: approximate_equal
  summary: Whether two operands are less than a tolerance apart.
  args:
    x: operand
    y: operand
    tolerance: {type: float, default: 1e-5}
  returns: tensor
  promote: exact
  kind: formula
  # A comparison with the tolerance itself would round it to a half type.
  formula: absolute_difference(x, y) - tolerance < 0
  examples: [{x: [2, 3], y: [2, 3]}]
  elsewhere:
    tensorflow: {name: tf.raw_ops.ApproximateEqual}
