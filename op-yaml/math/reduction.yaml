- name: sum
  summary: The sum along axes. Bools and integers are summed as int64.
  args:
    input: tensor
    dim: &axes {type: axes, default: null, doc: All axes if none is given.}
    keepdim: &keep {type: bool, default: false, doc: Keep each reduced axis with size 1.}
    dtype: {type: dtype, default: null, one_of: [bool, numbers], keyword_only: true, doc: Cast the input to this first.}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3], dim: 1}]
  elsewhere:
    torch: {name: torch.sum}
    tensorflow: {name: tf.math.reduce_sum, args: {input: input_tensor, dim: axis, keepdim: keepdims}}
    onnx: {name: ReduceSum}

- name: mean
  summary: The mean along axes. That of integers keeps their dtype, and is rounded toward zero.
  args: {x: tensor, axis: *axes, keep_dims: *keep}
  returns: tensor
  dtypes: [numbers]
  kind: composite
  examples: [{x: [2, 3], axis: 1}]
  elsewhere:
    torch: {name: torch.mean, args: {x: input, axis: dim, keep_dims: keepdim}}
    tensorflow: {name: tf.math.reduce_mean, args: {x: input_tensor, keep_dims: keepdims}}
    onnx: {name: ReduceMean}

- name: amax
  summary: The largest element along axes, or NaN if one is.
  args: &extreme
    input: tensor
    axis: *axes
    keepdims: *keep
    initial: {type: scalar, default: null, keyword_only: true, doc: One more value that takes part.}
    where:
      type: tensor
      default: null
      one_of: [bool]
      promote: false
      keyword_only: true
      doc: The elements that take part. It needs `initial`.
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3], axis: 1}]
  elsewhere:
    torch: {name: torch.amax, args: {axis: dim, keepdims: keepdim}}
    tensorflow: {name: tf.math.reduce_max, args: {input: input_tensor}}
    onnx: {name: ReduceMax}

- name: amin
  summary: The smallest element along axes, or NaN if one is.
  args: *extreme
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3], axis: 1}]
  elsewhere:
    torch: {name: torch.amin, args: {axis: dim, keepdims: keepdim}}
    tensorflow: {name: tf.math.reduce_min, args: {input: input_tensor}}
    onnx: {name: ReduceMin}

- name: argmax
  summary: The int64 index of the first largest element along an axis. NaN counts as the largest.
  args:
    input: tensor
    dim: {type: axis, default: null, doc: "If none is given, the index is into the flattened input."}
    keepdim: *keep
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3], dim: 1}]
  elsewhere:
    torch: {name: torch.argmax}
    tensorflow: {name: tf.math.argmax, args: {dim: axis}}
    onnx: {name: ArgMax}
