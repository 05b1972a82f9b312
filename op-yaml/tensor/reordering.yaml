- name: deepcopy
  summary: The same elements in new memory.
  args: {input_x: tensor}
  returns: tensor
  kind: composite
  examples: [{input_x: [2, 3]}]
  elsewhere:
    torch: {name: torch.clone, args: {input_x: input}, lacks: [memory_format]}
    tensorflow: {name: tf.identity, args: {input_x: input}}
    onnx: {name: Identity, args: {input_x: input}}

- name: flip
  summary: A copy in reverse order along some axes.
  args: {input: tensor, dims: ints}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3], dims: [1]}]
  elsewhere:
    torch: {name: torch.flip}
    tensorflow: {name: tf.reverse, args: {input: tensor, dims: axis}}

- name: reverse
  summary: Another name for flip.
  args: {x: tensor, axis: ints}
  returns: tensor
  status: deprecated
  replacement: flip
  kind: alias
  alias_of: flip

- name: fliplr
  summary: A copy in reverse order along axis 1.
  args: {input: tensor}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.fliplr}
    tensorflow: {name: tf.experimental.numpy.fliplr, args: {input: m}}

- name: flipud
  summary: A copy in reverse order along axis 0.
  args: {input: tensor}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.flipud}
    tensorflow: {name: tf.experimental.numpy.flipud, args: {input: m}}

- name: rot90
  summary: A copy that is turned by quarters, from the first of two axes toward the second.
  args: {input: tensor, k: int, dims: ints}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3], k: 1, dims: [0, 1]}]
  elsewhere:
    torch: {name: torch.rot90, defaults: {k: 1, dims: [0, 1]}}
    tensorflow: {name: tf.experimental.numpy.rot90, args: {input: m, dims: axes}, defaults: {k: 1, dims: [0, 1]}}

- name: roll
  summary: The elements shifted along some axes. Those that leave one end come in at the other.
  args:
    input: tensor
    shifts: ints
    dims: {type: ints, default: null, doc: "If none is given, the shift is in row-major order."}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3], shifts: 1, dims: 1}]
  elsewhere:
    torch: {name: torch.roll}
    tensorflow: {name: tf.roll, args: {shifts: shift, dims: axis}}

- name: reverse_sequence
  summary: Each sequence of a batch with its first elements in reverse order.
  args:
    x: tensor
    seq_lengths: {type: tensor, one_of: [int32, int64], promote: false, doc: "How many, for each sequence."}
    seq_dim: axis
    batch_dim: {type: axis, default: 0}
  returns: tensor
  kind: composite
  examples: [{x: [2, 3], seq_lengths: [2], seq_dim: 1}]
  elsewhere:
    tensorflow: {name: tf.reverse_sequence, args: {x: input, seq_dim: seq_axis, batch_dim: batch_axis}}
    onnx:
      name: ReverseSequence
      args: {x: input, seq_lengths: sequence_lens, seq_dim: time_axis, batch_dim: batch_axis}
      defaults: {seq_dim: 0, batch_dim: 1}

- name: channel_shuffle
  summary: Images [..., channels, height, width] whose channels come from each group in turn.
  args: {x: tensor, groups: {type: int, min: 1}}
  returns: tensor
  kind: composite
  examples: [{x: [1, 4, 2, 2], groups: 2}]
  elsewhere:
    torch: {name: torch.channel_shuffle, args: {x: input}, differs: The channels are axis 1 there.}

- name: space_to_batch_nd
  summary: Pads the last axes with zeros, cuts them into blocks, and makes a batch of each place in a block.
  args:
    input_x: tensor
    block_size: {type: ints, min: 1}
    paddings: {type: any, doc: "A pair [before, after] for each of those axes."}
  returns: tensor
  kind: composite
  examples: [{input_x: [1, 1, 4, 4], block_size: 2, paddings: [[0, 0], [1, 1]]}]
  elsewhere:
    tensorflow:
      name: tf.space_to_batch_nd
      args: {input_x: input, block_size: block_shape}
      differs: &leading The blocks are along the axes that follow the batch there.

- name: batch_to_space_nd
  summary: The inverse of space_to_batch_nd.
  args:
    input_x: tensor
    block_shape: {type: ints, min: 1}
    crops: {type: any, doc: "A pair [before, after] to remove from each of the last axes."}
  returns: tensor
  kind: composite
  examples: [{input_x: [4, 1, 2, 3], block_shape: 2, crops: [[0, 0], [1, 1]]}]
  elsewhere:
    tensorflow: {name: tf.batch_to_space, args: {input_x: input}, differs: *leading}

- name: combinations
  summary: Each choice of r elements of a vector, as a row, in the order of Python's itertools.
  args:
    input: tensor
    r: {type: int, min: 0, default: 2}
    with_replacement: {type: bool, default: false}
  returns: tensor
  kind: composite
  data_dependent: true
  examples: [{input: [3]}]
  elsewhere:
    torch: {name: torch.combinations}
