- name: dropout
  summary: Each element is zero with probability p, and otherwise is divided by 1 - p.
  args:
    input: tensor
    p: &chance {type: float, default: 0.5}
    training: &training {type: bool, default: true, doc: "If false, the result is the input."}
    seed: {type: int, min: 0, default: null, doc: "If none is given, the runtime's random state is used."}
  returns: tensor
  dtypes: [numbers]
  random: true
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nn.functional.dropout, extra: [seed], lacks: [inplace]}
    tensorflow: {name: tf.nn.dropout, args: {input: x, p: rate}, extra: [training], lacks: [noise_shape]}
    onnx: {name: Dropout, args: {input: data, p: ratio, training: training_mode}, defaults: {training: false}}

- name: dropout1d
  summary: A dropout of whole channels of sequences.
  args:
    input: {type: tensor, doc: "[channels, length], or a batch of those."}
    p: *chance
    training: *training
  returns: tensor
  dtypes: [numbers]
  random: true
  kind: composite
  examples: [{input: [2, 3, 2]}]
  elsewhere:
    torch: {name: torch.nn.functional.dropout1d, lacks: [inplace]}

- name: dropout2d
  summary: A dropout of whole channels of images.
  args:
    input: {type: tensor, doc: "[channels, height, width], or a batch of those."}
    p: *chance
    training: *training
  returns: tensor
  dtypes: [numbers]
  random: true
  kind: composite
  examples: [{input: [2, 3, 2, 2]}]
  elsewhere:
    torch: {name: torch.nn.functional.dropout2d, lacks: [inplace]}

- name: dropout3d
  summary: A dropout of whole channels of volumes.
  args:
    input: {type: tensor, doc: "[channels, depth, height, width], or a batch of those."}
    p: *chance
    training: *training
  returns: tensor
  dtypes: [numbers]
  random: true
  kind: composite
  examples: [{input: [2, 3, 2, 2, 2]}]
  elsewhere:
    torch: {name: torch.nn.functional.dropout3d, lacks: [inplace]}
