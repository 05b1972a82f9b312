- name: shape
  summary: The sizes of a tensor. In a graph, those not known yet are symbolic tensors.
  args: {input_x: tensor}
  returns: shape
  kind: host
  examples: [{input_x: [2, 3]}]
  elsewhere:
    torch: {name: torch.Tensor.size}

- name: dyn_shape
  summary: The sizes of a tensor, as an int64 tensor on the CPU.
  args: {input_x: tensor}
  returns: tensor
  kind: host
  examples: [{input_x: [2, 3]}]
  elsewhere:
    tensorflow: {name: tf.shape, args: {input_x: input}}
    onnx: {name: Shape}

- name: rank
  summary: The number of axes of a tensor.
  args: {input_x: tensor}
  returns: int
  kind: host
  examples: [{input_x: [2, 3]}]
  elsewhere:
    torch: {name: torch.Tensor.dim}
    tensorflow: {name: tf.rank, args: {input_x: input}}
