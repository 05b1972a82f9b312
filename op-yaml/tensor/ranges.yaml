- name: arange
  summary: The numbers from a start to before an end, a step apart.
  description: Each is computed in int64 if all three are integers, and otherwise in float64.
  args:
    start: {type: operand, default: 0, promote: false, doc: "Without `end`, this is the end, and the start is 0."}
    end: {type: operand, default: null, promote: false}
    step: {type: operand, default: 1, promote: false}
    dtype: {type: dtype, default: null, one_of: [reals], keyword_only: true, doc: int64 or float32 if none is given.}
  returns: tensor
  kind: composite
  data_dependent: true
  examples: [{start: 0, end: 5}]
  elsewhere:
    torch: {name: torch.arange, lacks: &placing [out, layout, device, requires_grad]}
    tensorflow: {name: tf.range, args: {end: limit, step: delta}, differs: &narrow Integers are int32 there.}
    onnx: {name: Range, args: {end: limit, step: delta}, extra: [dtype], lacks: [stash_type]}

- name: range
  summary: arange, with a limit on the length.
  args:
    start: &number {type: operand, promote: false}
    end: *number
    step: *number
    maxlen: {type: int, min: 1, default: 1000000, doc: A longer result is an error.}
  returns: tensor
  kind: composite
  data_dependent: true
  examples: [{start: 0, end: 5, step: 2}]
  elsewhere:
    torch: {name: torch.arange, extra: [maxlen], lacks: [dtype]}
    tensorflow: {name: tf.range, args: {end: limit, step: delta}, extra: [maxlen], lacks: [dtype], differs: *narrow}
    onnx: {name: Range, args: {end: limit, step: delta}, extra: [maxlen], lacks: [stash_type]}

- name: linspace
  summary: Evenly spaced numbers from a start to an end, both included.
  description: The result is float32, unless a tensor of another float dtype gives an end.
  args: {start: operand, end: operand, steps: &steps {type: int, min: 0}}
  returns: tensor
  dtypes: [floats, complex]
  promote: floating
  kind: composite
  examples: [{start: [], end: [], steps: 5}]
  elsewhere:
    torch: {name: torch.linspace, lacks: [dtype]}
    tensorflow: {name: tf.linspace, args: {end: stop, steps: num}, lacks: [axis]}

- name: logspace
  summary: A base to the power of evenly spaced numbers from a start to an end.
  args:
    start: *number
    end: *number
    steps: *steps
    base: {type: scalar, default: 10}
    dtype: {type: dtype, default: float32, one_of: [floats], keyword_only: true}
  returns: tensor
  kind: composite
  examples: [{start: 0, end: 2, steps: 3}]
  elsewhere:
    torch: {name: torch.logspace, lacks: *placing}
    tensorflow: {name: tf.experimental.numpy.logspace, args: {end: stop, steps: num}, lacks: [endpoint, axis]}

- name: progression
  summary: The terms of an arithmetic progression at some positions.
  args: {positions: tensor, start: operand, step: operand, dtype: {type: dtype, one_of: [reals]}}
  returns: tensor
  dtypes: [reals]
  catalog: false
  kind: formula
  formula: cast(start + positions * step, dtype)
  examples: [{positions: [3], start: 1, step: 2, dtype: float32}]
