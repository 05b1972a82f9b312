- name: layer_norm
  summary: The input with mean 0 and variance 1 over its last axes, then scaled and shifted.
  args:
    input: tensor
    normalized_shape: {type: shape, doc: The sizes of those axes.}
    weight: {type: tensor, default: null, one_of: [floats], doc: "The scale, of shape `normalized_shape`."}
    bias: {type: tensor, default: null, one_of: [floats], doc: "The shift, of shape `normalized_shape`."}
    eps: {type: float, default: 1e-05, doc: Added to the variance.}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input: [2, 3], normalized_shape: [3], weight: [3], bias: [3]}]
  elsewhere:
    torch: {name: torch.nn.functional.layer_norm}
    onnx:
      name: LayerNormalization
      args: {input: X, normalized_shape: axis, weight: Scale, bias: B, eps: epsilon}
      lacks: [stash_type]
