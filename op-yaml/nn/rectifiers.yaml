- name: leaky_relu
  summary: Each element, times a slope where it is negative.
  args:
    input: tensor
    alpha: {type: operand, default: 0.2, doc: The slope. A tensor broadcasts with the input.}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: where(input < 0, input * alpha, input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.leaky_relu, args: {alpha: negative_slope}, lacks: [inplace], defaults: {alpha: 0.01}}
    tensorflow: {name: tf.nn.leaky_relu, args: {input: features}}
    onnx: {name: LeakyRelu, args: {input: X}, defaults: {alpha: 0.01}}

- name: prelu
  summary: Each element, times its channel's slope where it is negative.
  args:
    input: tensor
    weight: {type: tensor, doc: "One slope, or one for each place along axis 1."}
  returns: tensor
  dtypes: [reals]
  promote: common
  kind: composite
  examples: [{input: [2, 3], weight: [3]}]
  elsewhere:
    torch: {name: torch.nn.functional.prelu}
    onnx: {name: PRelu, args: {input: X, weight: slope}, differs: The slopes broadcast from the last axis there.}

- name: rrelu
  summary: Each element, times a slope of its own where it is negative. The slopes are drawn uniformly.
  args:
    input: tensor
    lower: {type: float, default: 0.125}
    upper: {type: float, default: 0.3333333333333333}
  returns: tensor
  dtypes: [floats]
  random: true
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.rrelu, lacks: [training, inplace], differs: It draws only in training.}

- name: relu6
  summary: Each element, brought between 0 and 6.
  args: {x: tensor}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: minimum(maximum(x, 0), 6)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.relu6, args: {x: input}, lacks: [inplace]}
    tensorflow: {name: tf.nn.relu6, args: {x: features}}

- name: elu
  summary: Each element, or alpha * (exp(x) - 1) where it is negative.
  args: {input_x: tensor, alpha: {type: float, default: 1.0}}
  returns: tensor
  dtypes: [floats]
  kind: formula
  # Below zero the quotient is expm1(x) / 2, made of functions that every platform has.
  formula: where(input_x < 0, 2 * alpha * (tanh(0.5 * input_x) / (1 - tanh(0.5 * input_x))), input_x)
  examples: [{input_x: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.elu, args: {input_x: input}, lacks: [inplace]}
    tensorflow: {name: tf.nn.elu, args: {input_x: features}, extra: [alpha]}
    onnx: {name: Elu, args: {input_x: X}}

- name: celu
  summary: Each element, or alpha * (exp(x / alpha) - 1) where it is negative.
  status: experimental
  args: {x: tensor, alpha: {type: float, default: 1.0}}
  returns: tensor
  dtypes: [floats]
  kind: formula
  formula:
    - when: alpha == 0
      is: fail("alpha must not be 0")
    - is: where(x < 0, alpha * expm1(x / alpha), x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.celu, args: {x: input}, lacks: [inplace]}
    onnx: {name: Celu, args: {x: X}}

- name: selu
  summary: A multiple of elu that keeps the mean and the variance of a standard normal input.
  args: {input_x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: 1.0507009873554805 * elu(input_x, 1.6732632423543772)
  examples: [{input_x: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.selu, args: {input_x: input}, lacks: [inplace]}
    tensorflow: {name: tf.nn.selu, args: {input_x: features}}
    onnx: {name: Selu, args: {input_x: X}, lacks: [alpha, gamma]}

- name: hardsigmoid
  summary: x / 6 + 1 / 2, brought between 0 and 1.
  args: {input: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: relu6(input + 3) * 0.16666666666666666
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.hardsigmoid, lacks: [inplace]}
    onnx: {name: HardSigmoid, args: {input: X}, lacks: [alpha, beta], differs: The slope is 0.2 there by default.}

- name: hardswish
  summary: Each element times its hardsigmoid.
  args: {input: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  # The maximum keeps -inf from meeting 0.
  formula: maximum(input, -3) * hardsigmoid(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.hardswish, lacks: [inplace], differs: It gives NaN for -inf.}
    onnx: {name: HardSwish, args: {input: X}}

- name: hardtanh
  summary: Each element, brought between two bounds. Where they cross, the upper one wins.
  description: For integers, the bounds are first cast to the input's dtype.
  args:
    input: tensor
    min_val: {type: scalar, default: -1.0}
    max_val: {type: scalar, default: 1.0}
  returns: tensor
  dtypes: [reals]
  kind: formula
  formula: minimum(maximum(input, cast(min_val, dtype(input))), cast(max_val, dtype(input)))
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.hardtanh, lacks: [inplace]}
    onnx: {name: Clip, args: {min_val: min, max_val: max}, differs: It has no bounds by default.}

- name: hardshrink
  summary: Each element, or zero where its magnitude is at most `lambd`.
  args: {input: tensor, lambd: {type: float, default: 0.5}}
  returns: tensor
  dtypes: [floats]
  kind: formula
  formula: where(abs(input) <= lambd, 0, input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.hardshrink}
    onnx: {name: Shrink, lacks: [bias]}

- name: softshrink
  summary: Each element, moved toward zero by `lambd` and no further than zero.
  args: {input: tensor, lambd: {type: float, default: 0.5}}
  returns: tensor
  dtypes: [floats]
  kind: formula
  formula:
    - when: lambd < 0
      is: fail("lambd must not be negative")
    - is: input - minimum(maximum(input, -lambd), lambd)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.softshrink}
    onnx: {name: Shrink, lacks: [bias], differs: "It moves elements by `bias`, which is 0 by default."}

- name: threshold
  summary: Each element, or `value` where it is at most `thr`. NaN stays NaN.
  args: {input: tensor, thr: float, value: float}
  returns: tensor
  dtypes: [floats]
  kind: formula
  formula: where(input <= thr, value, input)
  examples: [{input: [2, 3], thr: 0.5, value: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.threshold, args: {thr: threshold}, lacks: [inplace]}
    onnx: {name: ThresholdedRelu, args: {input: X, thr: alpha}, extra: [value], defaults: {thr: 1.0}}
