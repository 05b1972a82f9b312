- name: fill
  summary: A tensor of a given dtype, filled with one value.
  args:
    type: {type: dtype, one_of: [bool, numbers]}
    shape: {type: shape, min: 0}
    value: &value {type: operand, promote: false, doc: "A number, or a tensor that holds one."}
  returns: tensor
  kind: composite
  examples: [{type: float32, shape: [2, 3], value: 1}]
  elsewhere:
    torch: {name: torch.full, args: {type: dtype, shape: size, value: fill_value}}
    tensorflow: {name: tf.fill, args: {shape: dims}, extra: [type], lacks: [layout]}
    onnx: {name: ConstantOfShape, args: {shape: input}, extra: [type]}

- name: full_like
  summary: A tensor of the input's shape, filled with one value.
  args:
    input: tensor
    fill_value: *value
    dtype: &own {type: dtype, default: null, one_of: [bool, numbers], keyword_only: true, doc: The input's if none is given.}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3], fill_value: 1}]
  elsewhere:
    torch: {name: torch.full_like, lacks: &placing [layout, device, requires_grad, memory_format]}
    tensorflow: {name: tf.experimental.numpy.full_like, args: {input: a}, lacks: [order, subok, shape]}

- name: ones_like
  summary: A tensor of the input's shape, filled with ones.
  args: {input: tensor, dtype: *own}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.ones_like, lacks: *placing}
    tensorflow: {name: tf.ones_like, lacks: [layout]}

- name: zeros_like
  summary: A tensor of the input's shape, filled with zeros.
  args: {input: tensor, dtype: *own}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.zeros_like, lacks: *placing}
    tensorflow: {name: tf.zeros_like, lacks: [layout]}

- name: eye
  summary: A matrix with ones on its main diagonal, among zeros.
  args:
    n: {type: int, min: 0}
    m: {type: int, min: 0, default: null, doc: "The columns, if they are not as many as the rows."}
    dtype: {type: dtype, default: null, one_of: [bool, numbers], doc: float32 if none is given.}
  returns: tensor
  kind: composite
  examples: [{n: 2}]
  elsewhere:
    torch: {name: torch.eye, lacks: [out, layout, device, requires_grad]}
    tensorflow: {name: tf.eye, args: {n: num_rows, m: num_columns}, lacks: [batch_shape]}

- name: one_hot
  summary: A new axis that has one value at each index, and another elsewhere.
  description: An index below 0, or of `depth` or more, has only `off_value`.
  args:
    indices: {type: tensor, one_of: [integers], promote: false}
    depth: {type: int, min: 0}
    on_value: {type: operand, default: 1}
    off_value: {type: operand, default: 0}
    axis: {type: axis, extra: 1, default: -1}
  returns: tensor
  promote: common
  kind: composite
  examples: [{indices: [2], depth: 3, on_value: [], off_value: []}]
  elsewhere:
    torch:
      name: torch.nn.functional.one_hot
      args: {indices: input, depth: num_classes}
      extra: [on_value, off_value, axis]
      differs: An index out of range is an error there.
    tensorflow: {name: tf.one_hot, lacks: [dtype], differs: The result is float32 by default there.}
    onnx: {name: OneHot, extra: [on_value, off_value], lacks: [values], differs: A negative index counts from the end there.}

- name: sequence_mask
  summary: A new last axis that is true below each length.
  args:
    lengths: tensor
    maxlen: {type: int, min: 0, default: null, doc: The size of that axis. By default the largest length.}
  returns: tensor
  dtypes: [integers]
  kind: composite
  data_dependent: true
  examples: [{lengths: [2], maxlen: 3}]
  elsewhere:
    tensorflow: {name: tf.sequence_mask, lacks: [dtype]}

- name: scalar_to_tensor
  summary: A number as a 0-d tensor.
  args:
    input_x: scalar
    dtype: {type: dtype, default: float32, one_of: [bool, numbers]}
  returns: tensor
  kind: composite
  examples: [{input_x: 1}]
  elsewhere:
    torch: {name: torch.scalar_tensor, args: {input_x: s}}
    tensorflow: {name: tf.constant, args: {input_x: value}, lacks: [shape], defaults: {dtype: null}}

- name: tuple_to_array
  summary: Some numbers as a vector, of int32 if all are integers and otherwise of float32.
  args: {input_x: any}
  returns: tensor
  kind: composite
  examples: [{input_x: [1, 2]}]
  elsewhere:
    torch: {name: torch.tensor, args: {input_x: data}, differs: Integers are int64 there.}
    tensorflow: {name: tf.constant, args: {input_x: value}, lacks: [dtype, shape]}

- name: scalar_cast
  summary: A number as a bool, an integer or a float.
  args:
    input_x: scalar
    input_y: {type: dtype, one_of: [bool, int64, float64]}
  returns: number
  status: deprecated
  replacement: int(x) or float(x)
  kind: composite
  examples: [{input_x: 1.5, input_y: int64}]
