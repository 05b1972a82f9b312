- name: erf
  summary: The error function.
  args: {input: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: erf(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.erf}
    tensorflow: {name: tf.math.erf, args: {input: x}}
    onnx: {name: Erf}

- name: erfc
  summary: One minus the error function, accurate where that is tiny.
  args: {input: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: erfc(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.erfc}
    tensorflow: {name: tf.math.erfc, args: {input: x}}

- name: erfinv
  summary: The inverse of the error function.
  args: {input: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: erfinv(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.erfinv}
    tensorflow: {name: tf.math.erfinv, args: {input: x}}

- name: lgamma
  summary: The logarithm of the magnitude of the gamma function.
  args: {input: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  catalog: false
  kind: formula
  formula: lgamma(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.lgamma}
    tensorflow: {name: tf.math.lgamma, args: {input: x}}

- name: digamma
  summary: The derivative of the logarithm of the gamma function.
  args: {input: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  status: experimental
  kind: formula
  formula: digamma(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.digamma}
    tensorflow: {name: tf.math.digamma, args: {input: x}}

- name: polygamma
  summary: The derivative of order n of digamma.
  description: An order that is negative or not whole gives NaN.
  args: {n: operand, input: operand}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: polygamma(n, input)
  examples: [{n: [2, 3], input: [2, 3]}]
  elsewhere:
    torch: {name: torch.polygamma}
    tensorflow: {name: tf.math.polygamma, args: {n: a, input: x}}

- name: mvlgamma
  summary: The logarithm of the multivariate gamma function of dimension p.
  description: An element that is not above (p - 1) / 2 is an error.
  args:
    input: tensor
    p: {type: int, min: 1}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input: [2, 3], p: 1}]
  elsewhere:
    torch: {name: torch.mvlgamma, differs: It does not check the elements.}

- name: zeta
  summary: Hurwitz's zeta function, the sum of (other + k) to the power -input for k from 0.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [floats]
  promote: floating
  status: experimental
  kind: formula
  formula: zeta(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.zeta}
    tensorflow: {name: tf.math.zeta, args: {input: x, other: q}}

- name: igamma
  summary: The regularised lower incomplete gamma function of shape input, at other.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [floats]
  promote: floating
  status: experimental
  kind: formula
  formula: igamma(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.igamma}
    tensorflow: {name: tf.math.igamma, args: {input: a, other: x}}

- name: igammac
  summary: The regularised upper incomplete gamma function of shape input, at other.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [floats]
  promote: floating
  status: experimental
  kind: formula
  formula: igammac(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.igammac}
    tensorflow: {name: tf.math.igammac, args: {input: a, other: x}}
