- name: onnx_div
  summary: The quotient, rounded toward zero if the operands are integers.
  args: {input: tensor, other: tensor}
  returns: tensor
  dtypes: [reals]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], other: [2, 3]}]

- name: onnx_pow
  summary: A power, in the base's dtype.
  args: {input: tensor, exponent: tensor}
  returns: tensor
  dtypes: [reals]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], exponent: [2, 3]}]

- name: onnx_cast_like
  summary: The elements in another tensor's dtype.
  args: {input: tensor, like: tensor}
  returns: tensor
  catalog: false
  kind: composite
  examples: [{input: [2, 3], like: [1]}]
  elsewhere:
    onnx: {name: CastLike, args: {like: target_type}, lacks: [round_mode, saturate]}

- name: onnx_sign
  summary: -1, 0 or 1, as each element is negative, zero or positive. NaN stays NaN.
  args: {input: tensor}
  returns: tensor
  catalog: false
  kind: formula
  dtypes: [reals]
  formula: where(input < 0, -1, where(0 < input, 1, input))
  examples: [{input: [2, 3]}]

- name: onnx_hard_sigmoid
  summary: A line, clamped between 0 and 1.
  args: {input: tensor, alpha: float, beta: float}
  returns: tensor
  catalog: false
  kind: formula
  dtypes: [floats]
  formula: minimum(maximum(input * alpha + beta, 0), 1)
  examples: [{input: [2, 3], alpha: 0.2, beta: 0.5}]

- name: onnx_log1p
  summary: log(1 + x) of a finite x, accurate where x is tiny.
  args: {input: tensor}
  returns: tensor
  catalog: false
  kind: formula
  dtypes: [floats]
  # The quotient undoes the rounding of 1 + x.
  formula: where(1 + input == 1, input, log(1 + input) * (input / ((1 + input) - 1)))
  examples: [{input: [2, 3]}]

- name: onnx_softplus
  summary: log(1 + exp(x)), without overflow.
  args: {input: tensor}
  returns: tensor
  catalog: false
  kind: formula
  dtypes: [floats]
  formula: maximum(input, 0) + onnx_log1p(exp(-abs(input)))
  examples: [{input: [2, 3]}]
  elsewhere:
    onnx: {name: Softplus, args: {input: X}}

- name: onnx_round
  summary: The nearest integer, or the even one of two.
  args: {input: tensor}
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: formula
  formula: >-
    where(input - floor(input) < 0.5
      or (input - floor(input) == 0.5 and 2 * floor(0.5 * input) == floor(input)),
      floor(input), ceil(input))
  examples: [{input: [2, 3]}]

- name: onnx_mod
  summary: The remainder of integers, with the divisor's sign, or the dividend's if `truncated`.
  args: {input: tensor, other: tensor, truncated: bool}
  returns: tensor
  dtypes: [integers]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], other: [2, 3], truncated: false}]
