- name: exp2
  summary: Two to the power of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: exp2(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.exp2}
    tensorflow: {name: tf.experimental.numpy.exp2, args: {input: x}}

- name: expm1
  summary: The exponential of each element less one, accurate near zero.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: expm1(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.expm1}
    tensorflow: {name: tf.math.expm1, args: {input: x}}
    onnx: {name: Expm1}

- name: log2
  summary: The logarithm to base 2 of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: log2(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.log2}
    tensorflow: {name: tf.experimental.numpy.log2, args: {input: x}}

- name: log10
  summary: The logarithm to base 10 of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: log10(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.log10}
    tensorflow: {name: tf.experimental.numpy.log10, args: {input: x}}

- name: log1p
  summary: The natural logarithm of one plus each element, accurate near zero.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: log1p(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.log1p}
    tensorflow: {name: tf.math.log1p, args: {input: x}}
    onnx: {name: Log1p}

- name: logaddexp
  summary: The logarithm of the sum of two exponentials, with no overflow on the way.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  # The difference of two equal infinities would be NaN.
  formula: maximum(input, other) + log1p(exp(where(input == other, 0, -abs(input - other))))
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.logaddexp}
    tensorflow: {name: tf.experimental.numpy.logaddexp, args: {input: x1, other: x2}}

- name: logaddexp2
  summary: The logarithm to base 2 of the sum of two powers of 2, with no overflow on the way.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: >-
    maximum(input, other)
    + 1.4426950408889634 * log1p(exp2(where(input == other, 0, -abs(input - other))))
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.logaddexp2}
    tensorflow: {name: tf.experimental.numpy.logaddexp2, args: {input: x1, other: x2}}

- name: logit
  summary: The logarithm of the odds of each probability.
  args:
    input: tensor
    eps: {type: float, default: null, doc: First bring the probabilities between eps and 1 - eps.}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  # A comparison with eps itself would round it to a half type.
  formula:
    - when: is_none(eps)
      is: log(input / (1 - input))
    - is: logit(where(input - eps < 0, eps, minimum(input, 1 - eps)))
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.logit}

- name: xlogy
  summary: One operand times the logarithm of another, and 0 where the first is 0 and the second is not NaN.
  args: {input: operand, other: operand}
  returns: tensor
  promote: floating
  kind: formula
  formula: where(input == 0 and other == other, 0, input * log(other))
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.xlogy}
    tensorflow: {name: tf.math.xlogy, args: {input: x, other: y}}

- name: ldexp
  summary: One operand times two to the power of another.
  args: {x: operand, other: {type: operand, promote: false}}
  returns: tensor
  promote: floating
  kind: formula
  formula:
    - when: is_complex(other)
      is: x * exp2(cast(other, dtype(x * other)))
    - when: is_complex(x) and is_tensor(other) and not is_floating(other)
      is: complex(ldexp(real(x), cast(other, float32)), ldexp(imag(x), cast(other, float32)))
    - when: is_complex(x)
      is: complex(ldexp(real(x), other), ldexp(imag(x), other))
    - when: is_tensor(other) and not is_floating(other)
      is: ldexp(x, cast(other, float32))
    - is: ldexp(x, other)
  examples: [{x: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.ldexp, args: {x: input}}
