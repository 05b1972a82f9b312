- name: relu
  summary: Each element, or zero where it is negative. NaN stays NaN.
  args:
    input: tensor
    inplace: {type: bool, default: false, doc: Write the result into the input.}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: maximum(input, 0)
  writes: {argument: input, when: inplace}
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.relu}
    tensorflow: {name: tf.nn.relu, args: {input: features}, extra: [inplace]}
    onnx: {name: Relu, args: {input: X}, extra: [inplace]}

- name: sigmoid
  summary: The logistic function, 1 / (1 + exp(-x)).
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: sigmoid(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.sigmoid}
    tensorflow: {name: tf.math.sigmoid, args: {input: x}}
    onnx: {name: Sigmoid, args: {input: X}}

- name: tanh
  summary: The hyperbolic tangent of each element.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: tanh(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.tanh}
    tensorflow: {name: tf.math.tanh, args: {input: x}}
    onnx: {name: Tanh}

- name: silu
  summary: Each element times its sigmoid.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula: input * sigmoid(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.silu}
    tensorflow: {name: tf.nn.silu, args: {input: features}, lacks: [beta]}

- name: gelu
  summary: Each element times the probability that a standard normal variable is below it.
  args:
    input: tensor
    approximate: {type: enum, name: GeluApproximation, choices: [none, tanh], default: none}
  returns: tensor
  dtypes: [floats]
  kind: formula
  # erfc and sigmoid keep the digits of the negative tail, which 1 + erf and 1 + tanh cancel.
  formula:
    - when: approximate == "tanh"
      is: input * sigmoid(input * (1.5957691216057308 + 0.07135481627260025 * input * input))
    - is: 0.5 * input * erfc(-0.7071067811865476 * input)
  examples: [{input: [2, 3]}, {input: [2, 3], approximate: tanh}]
  elsewhere:
    torch: {name: torch.nn.functional.gelu}
    tensorflow: {name: tf.nn.gelu, args: {input: features}, defaults: {approximate: false}}
    onnx: {name: Gelu, args: {input: X}}

- name: softmax
  summary: The exponentials of the elements, scaled to sum to one along an axis.
  args:
    input: tensor
    axis: {type: axis, default: -1}
    dtype: {type: dtype, default: null, one_of: [floats], keyword_only: true, doc: Cast the input to this first.}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.softmax, args: {axis: dim}}
    tensorflow: {name: tf.nn.softmax, args: {input: logits}, extra: [dtype]}
    onnx: {name: Softmax, extra: [dtype]}
