- name: direction
  summary: The complex number of magnitude 1 that points toward (x, y), both first multiplied by a scale.
  args: {x: operand, y: operand, scale: operand}
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: formula
  formula: complex(scale * x / hypot(scale * x, scale * y), scale * y / hypot(scale * x, scale * y))
  examples: [{x: [2, 3], y: [2, 3], scale: [2, 3]}]

- name: sign
  summary: One of -1, 0 and 1, as each element is negative, zero or positive. NaN stays NaN.
  description: A complex number other than zero is divided by its magnitude.
  args: {input: tensor}
  returns: tensor
  kind: formula
  formula:
    - when: is_complex(dtype)
      # Scaled by a power of two, so that the magnitude neither overflows nor is subnormal.
      is: >-
        where(input == 0, 0, direction(real(input), imag(input),
        where(abs(real(input)) + abs(imag(input)) < 1,
        1 / cast(epsilon(real(input)), dtype(real(input))), 0.5)))
    - when: is_floating(dtype)
      # The two factors take even the least subnormal number past 1.
      is: clamp(input * largest(input) * largest(input), -1, 1)
    - when: dtype in ["int8", "int16", "int32", "int64"]
      is: clamp(input, -1, 1)
    - is: minimum(input, 1)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.sign, differs: "It gives 0 for NaN, and refuses complex numbers."}
    tensorflow: {name: tf.math.sign, args: {input: x}}
    onnx: {name: Sign}

- name: sgn
  summary: The same as sign.
  args: {input: tensor}
  returns: tensor
  kind: formula
  formula: sign(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.sgn, differs: It gives 0 for NaN.}
    tensorflow: {name: tf.math.sign, args: {input: x}}

- name: signbit
  summary: Whether the sign of each element is set, as it is for -0.0.
  args: {input: tensor}
  returns: tensor
  dtypes: [bool, reals]
  kind: formula
  formula:
    - when: is_floating(dtype)
      is: signbit(input)
    - is: input < 0
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.signbit}
    tensorflow: {name: tf.experimental.numpy.signbit, args: {input: x}}

- name: copysign
  summary: The magnitude of one operand with the sign of another.
  description: The result has the dtype of x, or is float32 if x holds integers.
  args: {x: operand, other: {type: operand, promote: false}}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula:
    - when: is_complex(other)
      is: fail("a complex number has no sign to copy")
    - is: copysign(x, cast(other, dtype(x)))
  examples: [{x: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.copysign, args: {x: input}}

- name: positive
  summary: The tensor itself.
  args: {input: tensor}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.positive}
    tensorflow: {name: tf.experimental.numpy.positive, args: {input: x}}

- name: heaviside
  summary: 0 where the input is negative, 1 where it is positive, and `values` where it is zero. NaN stays NaN.
  args: {input: operand, values: operand}
  returns: tensor
  dtypes: [bool, reals]
  kind: formula
  formula: where(input == 0, values, maximum(sign(input), 0))
  examples: [{input: [2, 3], values: [2, 3]}]
  elsewhere:
    torch: {name: torch.heaviside, differs: It gives 0 for NaN.}
    tensorflow: {name: tf.experimental.numpy.heaviside, args: {input: x1, values: x2}}
