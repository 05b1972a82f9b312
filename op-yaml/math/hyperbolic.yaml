- name: sinh
  summary: The hyperbolic sine of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: sinh(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.sinh}
    tensorflow: {name: tf.math.sinh, args: {input: x}}
    onnx: {name: Sinh}

- name: cosh
  summary: The hyperbolic cosine of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: cosh(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.cosh}
    tensorflow: {name: tf.math.cosh, args: {input: x}}
    onnx: {name: Cosh}

- name: asinh
  summary: The inverse hyperbolic sine of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: asinh(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.asinh}
    tensorflow: {name: tf.math.asinh, args: {input: x}}
    onnx: {name: Asinh}

- name: arcsinh
  summary: Another name for asinh.
  args: {input: tensor}
  returns: tensor
  kind: alias
  alias_of: asinh

- name: acosh
  summary: The inverse hyperbolic cosine of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: acosh(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.acosh}
    tensorflow: {name: tf.math.acosh, args: {input: x}}
    onnx: {name: Acosh}

- name: arccosh
  summary: Another name for acosh.
  args: {input: tensor}
  returns: tensor
  kind: alias
  alias_of: acosh

- name: atanh
  summary: The inverse hyperbolic tangent of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: atanh(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.atanh}
    tensorflow: {name: tf.math.atanh, args: {input: x}}
    onnx: {name: Atanh}

- name: arctanh
  summary: Another name for atanh.
  args: {input: tensor}
  returns: tensor
  kind: alias
  alias_of: atanh

- name: tanhshrink
  summary: Each element less its hyperbolic tangent.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: input - tanh(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.tanhshrink}
