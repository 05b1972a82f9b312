- name: fast_gelu
  summary: x * sigmoid(1.702 x), which is within 0.021 of gelu.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  kind: formula
  formula: x * sigmoid(1.702 * x)
  examples: [{x: [2, 3]}]

- name: mish
  summary: x * tanh(log(1 + exp(x))).
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  kind: formula
  # With e = exp(x), the tanh is n / (n + 2) for n = e (e + 2). From 20 on, that rounds to 1.
  formula: >-
    x * (exp(minimum(x, 20)) * (exp(minimum(x, 20)) + 2)
      / (exp(minimum(x, 20)) * (exp(minimum(x, 20)) + 2) + 2))
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.mish, args: {x: input}, lacks: [inplace]}
    onnx: {name: Mish, args: {x: X}}

- name: logsigmoid
  summary: The logarithm of the sigmoid, with no overflow on the way.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  kind: formula
  formula: minimum(x, 0) - log1p(exp(-abs(x)))
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.logsigmoid, args: {x: input}}
    tensorflow: {name: tf.math.log_sigmoid}

- name: softsign
  summary: x / (1 + |x|).
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  kind: formula
  # The bounds change no result, and keep an infinity from being divided by itself.
  formula: minimum(maximum(x, -1e30), 1e30) / (1 + abs(minimum(maximum(x, -1e30), 1e30)))
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.softsign, args: {x: input}, differs: It gives NaN for an infinity.}
    tensorflow: {name: tf.nn.softsign, args: {x: features}}
    onnx: {name: Softsign, args: {x: input}}

- name: glu
  summary: The first half of an axis, times the sigmoid of the second half.
  args: {x: tensor, axis: {type: axis, default: -1}}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{x: [2, 4]}]
  elsewhere:
    torch: {name: torch.nn.functional.glu, args: {x: input, axis: dim}}

- name: swiglu
  summary: The silu of the first half of an axis, times the second half.
  status: experimental
  args: {input: tensor, dim: {type: axis, default: -1}}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input: [2, 4]}]

- name: log_softmax
  summary: The logarithm of the softmax, with no overflow or underflow on the way.
  args: {logits: tensor, axis: {type: axis, default: -1}}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{logits: [2, 3]}]
  elsewhere:
    torch: {name: torch.log_softmax, args: {logits: input, axis: dim}, lacks: [dtype]}
    tensorflow: {name: tf.nn.log_softmax}
    onnx: {name: LogSoftmax, args: {logits: input}}

- name: softmin
  summary: The softmax of the negated elements.
  args:
    x: tensor
    axis: {type: ints, length: 1, default: -1}
    dtype: {type: dtype, default: null, one_of: [floats], keyword_only: true, doc: Cast the input to this first.}
  returns: tensor
  kind: composite
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.softmin, args: {x: input, axis: dim}, defaults: {axis: null}}

- name: gumbel_softmax
  summary: The softmax of the logits plus standard Gumbel noise, divided by a temperature.
  args:
    logits: tensor
    tau: {type: float, default: 1.0, doc: The temperature.}
    hard: {type: bool, default: false, doc: Give 1 at the largest and 0 elsewhere.}
    dim: {type: axis, default: -1}
  returns: tensor
  dtypes: [floats]
  random: true
  kind: composite
  examples: [{logits: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.gumbel_softmax, lacks: [eps]}
