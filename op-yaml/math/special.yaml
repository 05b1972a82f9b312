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
    tensorflow: {name: tf.math.erf}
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
    tensorflow: {name: tf.math.erfc}
