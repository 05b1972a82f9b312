- name: diff
  summary: Each element less the one before it along an axis. For bools, whether the two differ.
  args:
    x: tensor
    n: {type: int, min: 0, default: 1, doc: How many times to take differences.}
    axis: {type: axis, default: -1}
    prepend: {type: tensor, default: null, doc: Joined to the start of the axis first.}
    append: {type: tensor, default: null, doc: Joined to its end first.}
  returns: tensor
  promote: common
  kind: composite
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.diff, args: {x: input, axis: dim}}
    tensorflow: {name: tf.experimental.numpy.diff, args: {x: a}, extra: [prepend, append]}

- name: trapz
  summary: The integral along an axis, by the trapezoidal rule.
  args:
    y: tensor
    x: {type: tensor, default: null, doc: "Where each value lies: a vector, or a tensor that broadcasts with `y`."}
    dx: {type: float, default: 1.0, keyword_only: true, doc: "The spacing, if there is no `x`."}
    dim: {type: axis, default: -1, keyword_only: true}
  returns: tensor
  dtypes: [floats, complex]
  promote: floating
  kind: composite
  examples: [{y: [2, 3]}]
  elsewhere:
    torch: {name: torch.trapezoid, differs: It takes either x or dx.}
