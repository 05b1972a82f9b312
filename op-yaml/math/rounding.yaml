- name: floor
  summary: The largest integer that is not above each element.
  args: {input: tensor}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: floor(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.floor}
    tensorflow: {name: tf.math.floor, args: {input: x}}
    onnx: {name: Floor, args: {input: X}}

- name: ceil
  summary: The smallest integer that is not below each element.
  args: {input: tensor}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: ceil(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.ceil}
    tensorflow: {name: tf.math.ceil, args: {input: x}}
    onnx: {name: Ceil, args: {input: X}}

- name: trunc
  summary: Each element, rounded toward zero.
  args: {input: tensor}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: trunc(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.trunc}
    tensorflow: {name: tf.experimental.numpy.fix, args: {input: x}}

- name: frac
  summary: Each element less its whole part. The sign is kept.
  args: {x: tensor}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: x - trunc(x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.frac, args: {x: input}}

- name: round_even
  summary: The nearest integer to each element, or the even one of two.
  args: {input: tensor}
  returns: tensor
  dtypes: [reals]
  catalog: false
  kind: formula
  formula: round_even(input)
  examples: [{input: [2, 3]}]

- name: round_to_multiple
  summary: The nearest multiple of a positive integer, or the even multiple of two.
  args: {input: operand, step: operand}
  returns: tensor
  dtypes: [integers]
  catalog: false
  kind: formula
  formula: >-
    step * floor_divide(input, step)
    + where(step - input % step < input % step + floor_divide(input, step) % 2, step, 0)
  examples: [{input: [2, 3], step: [2, 3]}]

- name: round
  summary: Each element, rounded to a number of decimal places. A tie goes to the even digit.
  args:
    input: tensor
    decimals: {type: int, default: 0, keyword_only: true, doc: A negative number counts places before the point.}
  returns: tensor
  dtypes: [reals]
  kind: formula
  # A float with no digits in that place is kept, since scaling it there and back would move it.
  formula:
    - when: decimals == 0 or (decimals > 0 and is_integer(dtype))
      is: round_even(input)
    - when: decimals > 0
      is: >-
        where(abs(input * pow(10, decimals)) < 2 / epsilon(input),
        round_even(input * pow(10, decimals)) / pow(10, decimals), input)
    - when: is_floating(dtype)
      is: >-
        where(abs(input / pow(10, -decimals)) < 2 / epsilon(input),
        where(abs(input) <= 0.5 * pow(10, -decimals), 0 * input,
        round_even(input / pow(10, -decimals)) * pow(10, -decimals)), input)
    - when: dtype == "uint64" and decimals >= -19
      is: round_to_multiple(input, pow(10, -decimals))
    - when: decimals >= -18
      is: cast(round_to_multiple(cast(input, int64), pow(10, -cast(decimals, int64))), dtype(input))
    - is: 0 * input
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.round}
    tensorflow: {name: tf.math.round, args: {input: x}, extra: [decimals]}
    onnx: {name: Round, args: {input: X}, extra: [decimals]}
