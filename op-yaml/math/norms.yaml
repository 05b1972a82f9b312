- name: norm
  summary: The norm of vectors along one axis, or of matrices along two.
  description: |
    Nothing overflows or underflows unless the norm does. It is real, and float32 for integers.
    For vectors, `ord` is any number: inf and -inf give the extreme magnitudes, and 0 counts what is not zero.
    For matrices it is "fro"; "nuc", 2 or -2 for the sum, the largest or the least of the singular values;
    1 or -1 for the extreme sums of a column's magnitudes; or inf or -inf for those of a row's.
  args:
    A: tensor
    ord: {type: any, default: null, doc: By default the root of the sum of squares.}
    dim: {type: ints, default: null, doc: "By default all. With `ord`, there must be one or two."}
    keepdim: {type: bool, default: false}
    dtype: {type: dtype, default: null, one_of: [floats, complex], keyword_only: true, doc: What A is first cast to.}
  returns: tensor
  dtypes: [numbers]
  kind: composite
  examples: [{A: [2, 3]}]
  elsewhere:
    torch: {name: torch.linalg.norm, args: {A: input}, differs: It takes no integers.}
    tensorflow: {name: tf.norm, args: {A: tensor, dim: axis, keepdim: keepdims}, extra: [dtype], defaults: {ord: euclidean}}
    onnx:
      name: ReduceL2
      args: {A: data, dim: axes, keepdim: keepdims}
      extra: [ord, dtype]
      lacks: [noop_with_empty_axes]
      defaults: {keepdim: true}

- name: cosine_similarity
  summary: The dot product along an axis, over the larger of `eps` and the product of the norms.
  args:
    x1: tensor
    x2: tensor
    dim: {type: int, default: 1, doc: Of the shape that the two broadcast to.}
    eps: {type: float, default: 1.0e-8}
  returns: tensor
  dtypes: [floats]
  promote: common
  kind: composite
  examples: [{x1: [2, 3], x2: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.cosine_similarity, differs: "It bounds each norm by `eps`, and not their product."}
    tensorflow:
      name: tf.keras.losses.cosine_similarity
      args: {x1: y_true, x2: y_pred, dim: axis}
      extra: [eps]
      defaults: {dim: -1}
      differs: It is negated.

- name: renorm
  summary: Scales down each slice along an axis whose p-norm is above `maxnorm`, to that norm.
  args: {input: tensor, p: float, axis: axis, maxnorm: float}
  returns: tensor
  dtypes: [floats, complex]
  kind: composite
  examples: [{input: [2, 3], p: 2, axis: 0, maxnorm: 1}]
  elsewhere:
    torch: {name: torch.renorm, args: {axis: dim}, differs: It adds 1e-7 to the norm that it divides by.}

- name: clip_by_norm
  summary: Scales tensors by `max_norm / (norm + 1e-6)` if that is below 1. The norm is of all their elements.
  args:
    x: &gradients {type: tensors, or_one: true, one_of: [floats, complex]}
    max_norm: float
    norm_type: {type: float, default: 2.0}
    error_if_nonfinite: {type: bool, default: false, doc: Whether a norm that is not finite is an error.}
  returns: one_or_many
  kind: composite
  examples: [{x: [[2, 3], [4]], max_norm: 1}]
  elsewhere:
    torch:
      name: torch.nn.utils.clip_grad_norm_
      args: {x: parameters}
      lacks: [foreach]
      differs: It scales the parameters' gradients in place, and gives the norm.
    tensorflow:
      name: tf.clip_by_norm
      args: {x: t, max_norm: clip_norm}
      extra: [norm_type, error_if_nonfinite]
      lacks: [axes]
      differs: It takes one tensor, and adds nothing to the norm.

- name: clip_by_global_norm
  summary: Scales tensors down to `clip_norm`, if the 2-norm of all their elements is above that.
  args:
    x: *gradients
    clip_norm: {type: float, default: 1.0}
    use_norm: {type: operand, default: null, promote: false, doc: "The norm, if it is known."}
  returns: one_or_many
  kind: composite
  examples: [{x: [[2, 3], [4]]}]
  elsewhere:
    tensorflow: {name: tf.clip_by_global_norm, args: {x: t_list}, differs: It also gives the norm.}
