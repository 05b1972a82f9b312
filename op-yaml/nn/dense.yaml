- name: bias_add
  summary: The input plus one number for each channel.
  args:
    input_x: {type: tensor, doc: "[batch, channels, ...]."}
    bias: {type: tensor, doc: "[channels]."}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{input_x: [2, 3], bias: [3]}]
  elsewhere:
    tensorflow: {name: tf.nn.bias_add, args: {input_x: value}, lacks: [data_format], differs: Channels come last by default.}

- name: dense
  summary: The input times the transposed weight, plus a bias.
  args:
    input: {type: tensor, doc: "[..., inputs]."}
    weight: {type: tensor, doc: "[outputs, inputs], or [inputs]."}
    bias: &bias {type: tensor, default: null, doc: "[outputs], or 0-d."}
  returns: tensor
  dtypes: [numbers]
  promote: common
  status: experimental
  kind: composite
  examples: [{input: [2, 3], weight: [4, 3], bias: [4]}]
  elsewhere:
    torch: {name: torch.nn.functional.linear}
    onnx:
      name: Gemm
      args: {input: A, weight: B, bias: C}
      lacks: [alpha, beta, transA, transB]
      differs: "It takes matrices, and its `transB` must be 1."

- name: bidense
  summary: For each output, a bilinear form of two vectors, plus a bias.
  args:
    input1: {type: tensor, doc: "[..., first inputs]."}
    input2: {type: tensor, doc: "[..., second inputs]."}
    weight: {type: tensor, doc: "[outputs, first inputs, second inputs]."}
    bias: *bias
  returns: tensor
  dtypes: [numbers]
  promote: common
  status: experimental
  kind: composite
  examples: [{input1: [2, 3], input2: [2, 4], weight: [5, 3, 4]}]
  elsewhere:
    torch: {name: torch.nn.functional.bilinear}

- name: flatten
  summary: The same elements, with some neighbouring axes as one. It copies only if no view has that shape.
  args:
    input: tensor
    order: {type: enum, name: MemoryOrder, choices: [C, F], default: C, doc: "`F` first reverses the order of all axes."}
    start_dim: {type: int, default: 1, keyword_only: true, doc: A vector stays as it is by default.}
    end_dim: {type: int, default: -1, keyword_only: true}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3, 4]}]
  elsewhere:
    torch: {name: torch.flatten, extra: [order], defaults: {start_dim: 0}}
    onnx: {name: Flatten, args: {start_dim: axis}, extra: [order, end_dim], differs: It always gives a matrix.}

- name: embedding
  summary: The rows of a table that some indices name.
  args: &lookup
    input: {type: tensor, one_of: [int32, int64], promote: false}
    weight: {type: tensor, doc: "[rows, features]."}
    padding_idx: {type: int, default: null, doc: "A row that training leaves alone, so it changes no result."}
    max_norm: {type: float, default: null, doc: Named rows whose norm is above this are first scaled down to it in place.}
    norm_type: {type: float, default: 2.0}
    scale_grad_by_freq: {type: bool, default: false, doc: It concerns only gradients.}
  returns: tensor
  updates: {arguments: [weight], when: not is_none(max_norm), from: renormed_embeddings}
  kind: composite
  examples: [{input: [2], weight: [3, 4]}]
  elsewhere:
    torch: {name: torch.nn.functional.embedding, lacks: [sparse]}
    tensorflow:
      name: tf.nn.embedding_lookup
      args: {input: ids, weight: params}
      extra: [padding_idx, norm_type, scale_grad_by_freq]
      differs: It leaves the table unchanged.
    onnx:
      name: Gather
      args: {input: indices, weight: data}
      extra: [padding_idx, max_norm, norm_type, scale_grad_by_freq]
      lacks: [axis]

- name: renormed_embeddings
  summary: The table that embedding stores, given a `max_norm`.
  args: *lookup
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{input: [2], weight: [3, 4], max_norm: 1}]
