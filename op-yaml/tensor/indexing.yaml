- name: gather
  summary: The slices at some indices of an axis.
  description: A negative index counts from the end. One that is out of range is an error.
  args:
    input_params: tensor
    input_indices: {type: tensor, one_of: [int32, int64], promote: false}
    axis: axis
    batch_dims: {type: int, min: 0, default: 0, doc: Leading axes that the indices share with the input.}
  returns: tensor
  kind: primitive
  examples: [{input_params: [4, 3], input_indices: [2], axis: 0}]
  elsewhere:
    tensorflow: {name: tf.gather, args: {input_params: params, input_indices: indices}, lacks: [validate_indices]}
    onnx: {name: Gather, args: {input_params: data, input_indices: indices}, extra: [batch_dims]}

- name: argwhere
  summary: The int64 indices of the elements that are not zero, one row each, in row-major order.
  args: {input: tensor}
  returns: tensor
  kind: primitive
  data_dependent: true
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.argwhere}
    tensorflow: {name: tf.where, args: {input: condition}, lacks: [x, y]}

- name: masked_select
  summary: The elements where a mask is true, in one dimension. The two broadcast.
  args:
    input: tensor
    mask: {type: tensor, one_of: [bool], promote: false}
  returns: tensor
  kind: composite
  data_dependent: true
  examples: [{input: [2, 3], mask: [2, 3]}]
  elsewhere:
    torch: {name: torch.masked_select}
