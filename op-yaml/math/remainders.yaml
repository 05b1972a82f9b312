- name: fmod
  summary: The remainder of a division that rounds toward zero. It has the dividend's sign.
  description: An integer divisor of zero is an error.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: fmod(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.fmod}
    tensorflow: {name: tf.truncatemod, args: {input: x, other: y}}
    onnx: {name: Mod, args: {input: A, other: B}, lacks: [fmod], differs: Its `fmod` must be 1.}

- name: truncate_mod
  summary: The same as fmod.
  args: {x: operand, y: operand}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: fmod(x, y)
  examples: [{x: [2, 3], y: [2, 3]}]
  elsewhere:
    torch: {name: torch.fmod, args: {x: input, y: other}}
    tensorflow: {name: tf.truncatemod}
    onnx: {name: Mod, args: {x: A, y: B}, lacks: [fmod], differs: Its `fmod` must be 1.}

- name: floor_mod
  summary: The remainder of a division that rounds down. It has the divisor's sign.
  description: An integer divisor of zero is an error.
  args: {x: operand, y: operand}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: floor_mod(x, y)
  examples: [{x: [2, 3], y: [2, 3]}]
  elsewhere:
    torch: {name: torch.remainder, args: {x: input, y: other}}
    tensorflow: {name: tf.math.floormod}
    onnx: {name: Mod, args: {x: A, y: B}, lacks: [fmod]}

- name: remainder
  summary: The same as floor_mod, and as Python's %.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: floor_mod(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.remainder}
    tensorflow: {name: tf.math.floormod, args: {input: x, other: y}}
    onnx: {name: Mod, args: {input: A, other: B}, lacks: [fmod]}

- name: gcd
  summary: The greatest common divisor of two operands.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [integers]
  status: experimental
  kind: formula
  formula: gcd(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.gcd}
    tensorflow: {name: tf.experimental.numpy.gcd, args: {input: x1, other: x2}}

- name: lcm
  summary: The least common multiple of two operands. It wraps if it does not fit.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [integers]
  kind: formula
  formula: abs(truncate_div(input, where(other == 0, 1, gcd(input, other))) * other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.lcm}
    tensorflow: {name: tf.experimental.numpy.lcm, args: {input: x1, other: x2}}
