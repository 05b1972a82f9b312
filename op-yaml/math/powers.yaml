- name: pow
  summary: One operand to the power of another.
  args: {input: operand, exponent: operand}
  returns: tensor
  dtypes: [numbers]
  kind: formula
  formula: pow(input, exponent)
  examples: [{input: [2, 3], exponent: [2, 3]}]
  elsewhere:
    torch: {name: torch.pow}
    tensorflow: {name: tf.math.pow, args: {input: x, exponent: y}}
    onnx: {name: Pow, args: {input: X, exponent: Y}}

- name: square
  summary: The square of each element.
  args: {input: tensor}
  returns: tensor
  kind: formula
  formula: input * input
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.square}
    tensorflow: {name: tf.math.square, args: {input: x}}

- name: sqrt
  summary: The square root of each element.
  args: {x: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: sqrt(x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.sqrt, args: {x: input}}
    tensorflow: {name: tf.math.sqrt}
    onnx: {name: Sqrt, args: {x: X}}

- name: rsqrt
  summary: One over the square root of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: 1 / sqrt(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.rsqrt}
    tensorflow: {name: tf.math.rsqrt, args: {input: x}}

- name: exp
  summary: The exponential of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: exp(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.exp}
    tensorflow: {name: tf.math.exp, args: {input: x}}
    onnx: {name: Exp}

- name: log
  summary: The natural logarithm of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: log(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.log}
    tensorflow: {name: tf.math.log, args: {input: x}}
    onnx: {name: Log}

- name: float_power
  summary: One operand to the power of another, in float64 or complex128.
  args:
    input: {type: operand, promote: false}
    exponent: {type: operand, promote: false}
  returns: tensor
  kind: formula
  formula:
    - when: is_complex(input) or is_complex(exponent)
      is: pow(cast(input, complex128), cast(exponent, complex128))
    - is: pow(cast(input, float64), cast(exponent, float64))
  examples: [{input: [2, 3], exponent: [2, 3]}]
  elsewhere:
    torch: {name: torch.float_power}
    tensorflow: {name: tf.experimental.numpy.float_power, args: {input: x1, exponent: x2}}
