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
    tensorflow: {name: tf.math.reduce_sum, args: {input: input_tensor, dim: axis, keepdim: keepdims}, extra: [dtype]}
    onnx:
      name: ReduceSum
      args: {input: data, dim: axes, keepdim: keepdims}
      extra: [dtype]
      lacks: [noop_with_empty_axes]
      defaults: {keepdim: true}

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
    onnx:
      name: ReduceMean
      args: {x: data, axis: axes, keep_dims: keepdims}
      lacks: [noop_with_empty_axes]
      defaults: {keep_dims: true}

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
    torch: {name: torch.amax, args: {axis: dim, keepdims: keepdim}, extra: [initial, where]}
    tensorflow: {name: tf.math.reduce_max, args: {input: input_tensor}, extra: [initial, where]}
    onnx:
      name: ReduceMax
      args: {input: data, axis: axes}
      extra: [initial, where]
      lacks: [noop_with_empty_axes]
      defaults: {keepdims: true}

- name: amin
  summary: The smallest element along axes, or NaN if one is.
  args: *extreme
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3], axis: 1}]
  elsewhere:
    torch: {name: torch.amin, args: {axis: dim, keepdims: keepdim}, extra: [initial, where]}
    tensorflow: {name: tf.math.reduce_min, args: {input: input_tensor}, extra: [initial, where]}
    onnx:
      name: ReduceMin
      args: {input: data, axis: axes}
      extra: [initial, where]
      lacks: [noop_with_empty_axes]
      defaults: {keepdims: true}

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
    tensorflow: {name: tf.math.argmax, args: {dim: axis}, extra: [keepdim], lacks: [output_type]}
    onnx:
      name: ArgMax
      args: {input: data, dim: axis, keepdim: keepdims}
      lacks: [select_last_index]
      defaults: {dim: 0, keepdim: true}

- name: argmin
  summary: The int32 index of the first smallest element along an axis. NaN counts as the smallest.
  args:
    input: tensor
    axis: &flat {type: axis, default: null, doc: "If none is given, the index is into the flattened input."}
    keepdims: *keep
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3], axis: 1}]
  elsewhere:
    torch: {name: torch.argmin, args: {axis: dim, keepdims: keepdim}, differs: &wide Indices are int64 there.}
    tensorflow: {name: tf.math.argmin, extra: [keepdims], lacks: [output_type], differs: *wide}
    onnx: {name: ArgMin, args: {input: data}, lacks: [select_last_index], defaults: {axis: 0, keepdims: true}, differs: *wide}

- name: max
  summary: The largest element along an axis, and the int64 index of the first such.
  args:
    input: tensor
    axis: *flat
    keepdims: *keep
    initial: &initial {type: scalar, default: null, keyword_only: true, doc: Each element counts as at least this extreme.}
    where: &where {type: tensor, default: null, one_of: [bool], promote: false, keyword_only: true, doc: The others count as `initial`.}
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3], axis: 1}]
  elsewhere:
    torch: {name: torch.max, args: {axis: dim, keepdims: keepdim}, extra: [initial, where], differs: &bare "Without an axis, it gives no index."}
    tensorflow:
      name: tf.math.reduce_max
      args: {input: input_tensor}
      extra: [initial, where]
      differs: &none It gives no index.

- name: min
  summary: The smallest element along an axis, and the int64 index of the first such.
  args: {input: tensor, axis: *flat, keepdims: *keep, initial: *initial, where: *where}
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3], axis: 1}]
  elsewhere:
    torch: {name: torch.min, args: {axis: dim, keepdims: keepdim}, extra: [initial, where], differs: *bare}
    tensorflow: {name: tf.math.reduce_min, args: {input: input_tensor}, extra: [initial, where], differs: *none}

- name: aminmax
  summary: The smallest and the largest element along an axis.
  args:
    input: tensor
    axis: {type: axes, default: 0, keyword_only: true, doc: None is all axes.}
    keepdims: {type: bool, default: false, keyword_only: true}
  returns: {min: tensor, max: tensor}
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.aminmax, args: {axis: dim, keepdims: keepdim}, defaults: {axis: null}}

- name: prod
  summary: The product along axes. Bools and integers are multiplied as int64.
  args:
    input: tensor
    axis: *axes
    keep_dims: *keep
    dtype: {type: dtype, default: null, one_of: [bool, numbers], doc: Cast the input to this first.}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.prod, args: {axis: dim, keep_dims: keepdim}, differs: It takes one axis.}
    tensorflow: {name: tf.math.reduce_prod, args: &reducing {input: input_tensor, keep_dims: keepdims}, extra: [dtype]}
    onnx:
      name: ReduceProd
      args: {input: data, axis: axes, keep_dims: keepdims}
      extra: [dtype]
      lacks: [noop_with_empty_axes]
      defaults: {keep_dims: true}

- name: all
  summary: Whether no element along some axes is zero.
  args: &truths {input: tensor, axis: *axes, keep_dims: *keep}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.all, args: {axis: dim, keep_dims: keepdim}, differs: &bytes "Of uint8, it gives uint8."}
    tensorflow: {name: tf.math.reduce_all, args: *reducing}

- name: any
  summary: Whether some element along some axes is not zero.
  args: *truths
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.any, args: {axis: dim, keep_dims: keepdim}, differs: *bytes}
    tensorflow: {name: tf.math.reduce_any, args: *reducing}

- name: count_nonzero
  summary: How many elements along some axes are not zero.
  args:
    x: tensor
    axis: {type: axes, default: [], doc: All axes if none is given.}
    keep_dims: *keep
    dtype: {type: dtype, default: int32, one_of: [bool, numbers]}
  returns: tensor
  kind: composite
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.count_nonzero, args: {x: input, axis: dim}, extra: [keep_dims, dtype], differs: It gives int64.}
    tensorflow: {name: tf.math.count_nonzero, args: {x: input, keep_dims: keepdims}, defaults: {dtype: int64}}

- name: logsumexp
  summary: The logarithm of the sum of the exponentials along axes, without overflow.
  args: {input: tensor, dim: axes, keepdim: *keep}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: composite
  examples: [{input: [2, 3], dim: 1}]
  elsewhere:
    torch: {name: torch.logsumexp}
    tensorflow: {name: tf.math.reduce_logsumexp, args: {input: input_tensor, dim: axis, keepdim: keepdims}}
    onnx:
      name: ReduceLogSumExp
      args: {input: data, dim: axes, keepdim: keepdims}
      lacks: [noop_with_empty_axes]
      defaults: {keepdim: true}
