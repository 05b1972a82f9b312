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

- name: rms_norm
  summary: The input over its root mean square on its last axes, then scaled, and the reciprocal of that root.
  description: The reciprocal keeps those axes, and is float32 for a half type.
  args:
    x: tensor
    gamma: {type: tensor, one_of: [floats], doc: "The scale, which has those axes."}
    epsilon: {type: float, default: 1e-06, doc: Added to the mean square.}
  returns: {output: tensor, reciprocal: tensor}
  dtypes: [floats]
  status: experimental
  kind: composite
  examples: [{x: [2, 3], gamma: [3]}]
  elsewhere:
    torch:
      name: torch.nn.functional.rms_norm
      args: {x: input, gamma: weight, epsilon: eps}
      lacks: [normalized_shape]
      differs: &one It gives no reciprocal.
    onnx:
      name: RMSNormalization
      args: {x: X, gamma: scale}
      lacks: [axis, stash_type]
      defaults: {epsilon: 9.999999747378752e-06}
      differs: *one

- name: group_norm
  summary: Each group of channels of each sample with mean 0 and variance 1, then scaled and shifted.
  args:
    input: {type: tensor, doc: "[batch, channels, ...]."}
    num_groups: {type: int, min: 1}
    weight: &optional {type: tensor, default: null, one_of: [floats], doc: "[channels]."}
    bias: *optional
    eps: &eps {type: float, default: 1e-05, doc: Added to the variance.}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input: [2, 4, 3], num_groups: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.group_norm}
    onnx: {name: GroupNormalization, args: {input: X, weight: scale, eps: epsilon}, lacks: [stash_type]}

- name: batch_norm
  summary: Each channel less its mean and over its deviation, then scaled and shifted.
  args: &batch_norm
    input_x: {type: tensor, doc: "[batch, channels, ...]."}
    running_mean: &channels {type: tensor, one_of: [floats], doc: "[channels]."}
    running_var: *channels
    weight: *channels
    bias: *channels
    training: {type: bool, default: false, doc: "Use the batch's statistics, and move the running ones toward them in place."}
    momentum: {type: float, default: 0.1, doc: "The batch's share in those. Its variance is then the unbiased one."}
    eps: *eps
  returns: tensor
  dtypes: [floats]
  updates: {arguments: [running_mean, running_var], when: training, from: running_statistics}
  kind: composite
  examples: &batch [{input_x: [2, 3], running_mean: [3], running_var: [3], weight: [3], bias: [3]}]
  elsewhere:
    torch: {name: torch.nn.functional.batch_norm, args: {input_x: input}}
    tensorflow:
      name: tf.nn.batch_normalization
      args: {input_x: x, running_mean: mean, running_var: variance, weight: scale, bias: offset, eps: variance_epsilon}
      extra: [training, momentum]
      differs: Its parameters broadcast along the last axis.
    onnx:
      name: BatchNormalization
      args: {input_x: X, running_mean: input_mean, running_var: input_var, weight: scale, bias: B, training: training_mode, eps: epsilon}
      defaults: {momentum: 0.9}
      differs: Its momentum is the old statistics' share.

- name: running_statistics
  summary: What batch_norm stores in training. An empty batch changes nothing.
  args: *batch_norm
  returns: {mean: tensor, variance: tensor}
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: *batch

- name: lrn
  summary: Each element over (bias + alpha * the sum of the squares in nearby channels) ^ beta.
  args:
    x: {type: tensor, doc: "[batch, channels, ...]."}
    depth_radius: {type: int, min: 0, default: 5, doc: The channels on each side.}
    bias: {type: float, default: 1.0}
    alpha: {type: float, default: 1.0}
    beta: {type: float, default: 0.5}
    norm_region: {type: enum, name: NormRegion, choices: [ACROSS_CHANNELS], default: ACROSS_CHANNELS}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{x: [1, 4, 2, 2]}]
  elsewhere:
    torch:
      name: torch.nn.functional.local_response_norm
      args: {x: input, depth_radius: size, bias: k}
      extra: [norm_region]
      defaults: {alpha: 0.0001, beta: 0.75}
      differs: &mean Its size is the whole window, and it takes the mean of the squares.
    tensorflow: {name: tf.nn.local_response_normalization, args: {x: input}, extra: [norm_region], differs: Channels come last.}
    onnx:
      name: LRN
      args: {x: X, depth_radius: size}
      extra: [norm_region]
      defaults: {alpha: 0.0001, beta: 0.75}
      differs: *mean
