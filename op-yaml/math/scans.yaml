- name: cumsum
  summary: For each element, the sum of those up to it along an axis.
  args:
    x: tensor
    axis: axis
    dtype: &dtype {type: dtype, default: null, one_of: [numbers], doc: "Cast the input to this first. By default, only bools are cast, to int64."}
  returns: tensor
  kind: composite
  examples: [{x: [2, 3], axis: 1}]
  elsewhere:
    torch: {name: torch.cumsum, args: {x: input, axis: dim}, differs: &wide Integers give int64.}
    tensorflow: {name: tf.math.cumsum, extra: [dtype], lacks: [exclusive, reverse]}
    onnx: {name: CumSum, extra: [dtype], lacks: [exclusive, reverse]}

- name: cumprod
  summary: For each element, the product of those up to it along an axis.
  args: {input: tensor, dim: axis, dtype: *dtype}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3], dim: 1}]
  elsewhere:
    torch: {name: torch.cumprod, differs: *wide}
    tensorflow: {name: tf.math.cumprod, args: {input: x, dim: axis}, extra: [dtype], lacks: [exclusive, reverse]}
    onnx: {name: CumProd, args: {input: x, dim: axis}, extra: [dtype], lacks: [exclusive, reverse]}

- name: cummax
  summary: For each element, the largest of those up to it along an axis, and the int64 index of the last such.
  args: &along {input: tensor, axis: axis}
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  kind: composite
  examples: &example [{input: [2, 3], axis: 1}]
  elsewhere:
    torch: {name: torch.cummax, args: {axis: dim}}

- name: cummin
  summary: For each element, the smallest of those up to it along an axis, and the int32 index of the last such.
  args: *along
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  kind: composite
  examples: *example
  elsewhere:
    torch: {name: torch.cummin, args: {axis: dim}, differs: Indices are int64 there.}

- name: logcumsumexp
  summary: For each element, the logsumexp of those up to it along an axis.
  args: *along
  returns: tensor
  dtypes: [floats]
  promote: floating
  status: experimental
  kind: composite
  examples: *example
  elsewhere:
    torch: {name: torch.logcumsumexp, args: {axis: dim}}
    tensorflow: {name: tf.math.cumulative_logsumexp, args: {input: x}, lacks: [exclusive, reverse]}
    onnx: {name: LogCumSumExp, args: {input: X}}
