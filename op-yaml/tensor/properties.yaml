- name: shape
  summary: The sizes of a tensor. In a graph, those not known yet are symbolic tensors.
  args: {input_x: tensor}
  returns: shape
  kind: host
  examples: [{input_x: [2, 3]}]
  elsewhere:
    torch: {name: torch.Tensor.size}
    tensorflow: {name: tf.shape, args: {input_x: input}, lacks: [out_type], differs: &tensor It gives a tensor.}
    onnx: {name: Shape, args: {input_x: data}, lacks: [end, start], differs: *tensor}

- name: dyn_shape
  summary: The sizes of a tensor, as an int64 tensor on the CPU.
  args: {input_x: tensor}
  returns: tensor
  kind: host
  examples: [{input_x: [2, 3]}]
  elsewhere:
    tensorflow: {name: tf.shape, args: {input_x: input}, lacks: [out_type]}
    onnx: {name: Shape, args: {input_x: data}, lacks: [end, start]}

- name: rank
  summary: The number of axes of a tensor.
  args: {input_x: tensor}
  returns: int
  kind: host
  examples: [{input_x: [2, 3]}]
  elsewhere:
    torch: {name: torch.Tensor.dim}
    tensorflow: {name: tf.rank, args: {input_x: input}}

- name: numel
  summary: The number of elements. In a graph, a symbolic tensor if it is not known yet.
  args: {input: tensor}
  returns: int
  kind: host
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.numel}
    tensorflow: {name: tf.size, lacks: [out_type]}
    onnx: {name: Size, args: {input: data}}

- name: size
  summary: Another name for numel.
  args: {input_x: tensor}
  returns: int
  kind: alias
  alias_of: numel

- name: is_complex
  summary: Whether a tensor's dtype is complex.
  args: {input: tensor}
  returns: bool
  kind: host
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.is_complex}

- name: is_floating_point
  summary: Whether a tensor's dtype is float16, bfloat16, float32 or float64.
  args: {input: tensor}
  returns: bool
  kind: host
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.is_floating_point}

- name: is_tensor
  summary: Whether something is a tensor.
  args: {obj: any}
  returns: bool
  kind: host
  examples: [{obj: 1}]
  elsewhere:
    torch: {name: torch.is_tensor}
    tensorflow: {name: tf.is_tensor, args: {obj: x}}

- name: is_nonzero
  summary: Whether the one element of a tensor is not zero. In a graph, it is a symbolic tensor.
  args: {input: tensor}
  returns: bool
  kind: host
  examples: [{input: [1]}]
  elsewhere:
    torch: {name: torch.is_nonzero}

- name: move_to
  summary: A copy on a device. A graph runs on one device, so there it is only a copy.
  args:
    input: tensor
    to: {type: string, default: CPU, doc: "A platform, or a device such as `cuda:1`."}
    blocking: {type: bool, default: true, doc: Wait until the copy is there.}
  returns: tensor
  kind: host
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.Tensor.to, extra: [to, blocking], lacks: [device, non_blocking], differs: It copies only between devices.}
