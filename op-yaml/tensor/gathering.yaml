# In each of these, a negative index counts from the end, and one that is out of range is an error.
- name: index_select
  summary: The slices at a vector of indices along an axis.
  args:
    input: tensor
    axis: axis
    index: &index {type: tensor, one_of: [int32, int64], promote: false}
  returns: tensor
  kind: composite
  examples: [{input: [4, 3], axis: 0, index: [2]}]
  elsewhere:
    torch: {name: torch.index_select, args: {axis: dim}}
    tensorflow: {name: tf.gather, args: {input: params, index: indices}, lacks: [validate_indices, batch_dims]}
    onnx: {name: Gather, args: {input: data, index: indices}}

- name: gather_elements
  summary: For each index, the element that it names along an axis, in the index's own place along the others.
  args: {input: tensor, dim: axis, index: *index}
  returns: tensor
  kind: composite
  examples: [{input: [4, 3], dim: 0, index: [2, 3]}]
  elsewhere:
    torch: {name: torch.gather, lacks: [sparse_grad]}
    tensorflow: {name: tf.experimental.numpy.take_along_axis, args: {input: arr, dim: axis, index: indices}}
    onnx: {name: GatherElements, args: {input: data, dim: axis, index: indices}}

- name: gather_d
  summary: Another name for gather_elements.
  args: {x: tensor, dim: axis, index: *index}
  returns: tensor
  kind: alias
  alias_of: gather_elements

- name: gather_nd
  summary: The slices that some points name. A point's coordinates lie along the last axis of the indices.
  args: {input_x: tensor, indices: *index}
  returns: tensor
  kind: composite
  examples: [{input_x: [4, 3], indices: [2, 1]}]
  elsewhere:
    tensorflow: {name: tf.gather_nd, args: {input_x: params}, lacks: [batch_dims, bad_indices_policy]}
    onnx: {name: GatherND, args: {input_x: data}, lacks: [batch_dims]}

- name: flat_index
  summary: The int64 row-major position of each point in a shape. The points' coordinates broadcast.
  args:
    coordinates: {type: tensors, one_of: [int32, int64], promote: false}
    sizes: {type: shape, min: 0}
  returns: tensor
  catalog: false
  kind: composite
  examples: [{coordinates: [[2], [2]], sizes: [4, 3]}]

- name: nonzero
  summary: The int64 indices of the elements that are not zero, as argwhere gives them.
  args:
    input: tensor
    as_tuple: {type: bool, default: false, keyword_only: true, doc: Give a vector for each axis instead.}
  returns: one_or_many
  kind: composite
  data_dependent: true
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nonzero}
    tensorflow: {name: tf.where, args: {input: condition}, extra: [as_tuple], lacks: [x, y]}
    onnx: {name: NonZero, args: {input: X}, extra: [as_tuple], differs: The result is transposed there.}
