- name: sin
  summary: The sine of each element, in radians.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: sin(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.sin}
    tensorflow: {name: tf.math.sin, args: {input: x}}
    onnx: {name: Sin}

- name: cos
  summary: The cosine of each element, in radians.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: cos(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.cos}
    tensorflow: {name: tf.math.cos, args: {input: x}}
    onnx: {name: Cos}

- name: tan
  summary: The tangent of each element, in radians.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: tan(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.tan}
    tensorflow: {name: tf.math.tan, args: {input: x}}
    onnx: {name: Tan}

- name: asin
  summary: The inverse sine of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: asin(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.asin}
    tensorflow: {name: tf.math.asin, args: {input: x}}
    onnx: {name: Asin}

- name: arcsin
  summary: Another name for asin.
  args: {x: tensor}
  returns: tensor
  kind: alias
  alias_of: asin

- name: acos
  summary: The inverse cosine of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: acos(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.acos}
    tensorflow: {name: tf.math.acos, args: {input: x}}
    onnx: {name: Acos}

- name: arccos
  summary: Another name for acos.
  args: {input: tensor}
  returns: tensor
  kind: alias
  alias_of: acos

- name: atan
  summary: The inverse tangent of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: atan(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.atan}
    tensorflow: {name: tf.math.atan, args: {input: x}}
    onnx: {name: Atan}

- name: arctan
  summary: Another name for atan.
  args: {input: tensor}
  returns: tensor
  kind: alias
  alias_of: atan

- name: atan2
  summary: The angle from -pi to pi of the point whose x is other and whose y is input.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: atan2(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.atan2}
    tensorflow: {name: tf.math.atan2, args: {input: y, other: x}}

- name: arctan2
  summary: Another name for atan2.
  args: {input: operand, other: operand}
  returns: tensor
  kind: alias
  alias_of: atan2

- name: hypot
  summary: The square root of the sum of two squares, with no overflow on the way.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: hypot(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.hypot}
    tensorflow: {name: tf.experimental.numpy.hypot, args: {input: x1, other: x2}}

- name: sinc
  summary: sin(pi x) / (pi x) of each element x, and 1 at zero.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  # The nearest integer comes off before the product with pi rounds, and its parity gives the sign.
  formula:
    - when: is_complex(dtype)
      is: where(input == 0, 1, sin(pi * input) / (pi * input))
    - is: >-
        where(input == 0, 1, sin(pi * (input - round_even(input)))
        / (pi * input * (1 - 4 * abs(frac(0.5 * round_even(input))))))
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.sinc}
    tensorflow: {name: tf.experimental.numpy.sinc, args: {input: x}}

- name: deg2rad
  summary: Each angle in degrees, as radians.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: x * 0.017453292519943295
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.deg2rad, args: {x: input}}
    tensorflow: {name: tf.experimental.numpy.deg2rad}

- name: rad2deg
  summary: Each angle in radians, as degrees.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: x * 57.29577951308232
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.rad2deg, args: {x: input}}
    tensorflow: {name: tf.experimental.numpy.rad2deg}
