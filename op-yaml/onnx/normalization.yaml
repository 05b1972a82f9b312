- name: onnx_instance_norm
  summary: A group_norm with one group for each channel.
  args: {input: tensor, scale: tensor, bias: tensor, epsilon: float}
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{input: [2, 3, 4], scale: [3], bias: [3], epsilon: 0.001}]
  elsewhere:
    onnx: {name: InstanceNormalization, args: {bias: B}}

- name: onnx_layer_norm
  summary: A layer_norm over the axes from `axis` on, whose scale and bias broadcast.
  args:
    input: tensor
    scale: tensor
    bias: {type: tensor, default: null}
    axis: {type: axis, default: -1}
    epsilon: {type: float, default: 1e-05}
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], scale: [3]}]

- name: onnx_moments
  summary: The float32 mean and 1 / sqrt(variance + epsilon) over the axes from `axis` on.
  args: {input: tensor, axis: axis, epsilon: float}
  returns: {mean: tensor, inverse_deviation: tensor}
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], axis: 1, epsilon: 0.001}]

- name: onnx_rms_norm
  summary: The input over its root mean square on the axes from `axis` on, scaled, in the scale's dtype.
  args: {input: tensor, scale: tensor, axis: axis, epsilon: float}
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], scale: [3], axis: 1, epsilon: 0.001}]

- name: onnx_lrn
  summary: Each element over (bias + alpha * the mean square of `size` nearby channels) ^ beta.
  args:
    input: tensor
    size: {type: int, min: 1}
    alpha: float
    beta: float
    bias: float
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{input: [1, 4, 2], size: 3, alpha: 0.0001, beta: 0.75, bias: 1}]
