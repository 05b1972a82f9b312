# In each of these, a negative index counts from the end, one that is out of range is an error, and
# the updates of one element apply in their order. Updates take the dtype of what they update.
- name: scatter_update
  summary: Stores updates in the rows of a tensor at some indices.
  args: &rows
    input_x: tensor
    indices: &index {type: tensor, one_of: [int32, int64], promote: false}
    updates: {type: tensor, doc: "The shape of the indices, and then that of a row."}
  returns: tensor
  kind: composite
  writes: input_x
  examples: &row_example [{input_x: [4, 3], indices: [2], updates: [2, 3]}]
  elsewhere:
    tensorflow: {name: tf.compat.v1.scatter_update, args: {input_x: ref}, lacks: [use_locking]}

- name: scatter_add
  summary: Adds updates to the rows of a tensor at some indices.
  args: *rows
  returns: tensor
  kind: composite
  writes: input_x
  examples: *row_example
  elsewhere:
    tensorflow: {name: tf.compat.v1.scatter_add, args: {input_x: ref}, lacks: [use_locking]}

- name: scatter_mul
  summary: Multiplies updates into the rows of a tensor at some indices.
  args: *rows
  returns: tensor
  kind: composite
  writes: input_x
  examples: *row_example
  elsewhere:
    tensorflow: {name: tf.compat.v1.scatter_mul, args: {input_x: ref}, lacks: [use_locking]}

- name: scatter_div
  summary: Divides by updates the rows of a tensor at some indices.
  args: *rows
  returns: tensor
  dtypes: [numbers]
  kind: composite
  writes: input_x
  examples: *row_example
  elsewhere:
    tensorflow: {name: tf.compat.v1.scatter_div, args: {input_x: ref}, lacks: [use_locking]}

- name: scatter_max
  summary: Raises to at least the updates the rows of a tensor at some indices.
  args: *rows
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  writes: input_x
  examples: *row_example
  elsewhere:
    tensorflow: {name: tf.compat.v1.scatter_max, args: {input_x: ref}, lacks: [use_locking]}

- name: scatter_min
  summary: Lowers to at most the updates the rows of a tensor at some indices.
  args: *rows
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  writes: input_x
  examples: *row_example
  elsewhere:
    tensorflow: {name: tf.compat.v1.scatter_min, args: {input_x: ref}, lacks: [use_locking]}

- name: scatter_nd_add
  summary: Adds updates to the slices of a tensor that some points name.
  args: &points
    input_x: tensor
    indices: *index
    updates: tensor
    use_locking: {type: bool, default: false, doc: &lockless "It changes nothing: one call's updates never race."}
  returns: tensor
  kind: composite
  writes: input_x
  examples: &point_example [{input_x: [4, 3], indices: [2, 1], updates: [2, 3]}]
  elsewhere:
    tensorflow: {name: tf.raw_ops.ScatterNdAdd, args: {input_x: ref}, lacks: [bad_indices_policy]}

- name: scatter_nd_sub
  summary: Subtracts updates from the slices of a tensor that some points name.
  args: *points
  returns: tensor
  dtypes: [numbers]
  kind: composite
  writes: input_x
  examples: *point_example
  elsewhere:
    tensorflow: {name: tf.raw_ops.ScatterNdSub, args: {input_x: ref}, lacks: [bad_indices_policy]}

- name: scatter_nd_mul
  summary: Multiplies updates into the slices of a tensor that some points name.
  args: *points
  returns: tensor
  kind: composite
  writes: input_x
  examples: *point_example

- name: scatter_nd_div
  summary: Divides by updates the slices of a tensor that some points name.
  args: *points
  returns: tensor
  dtypes: [numbers]
  kind: composite
  writes: input_x
  examples: *point_example

- name: scatter_nd_max
  summary: Raises to at least the updates the slices of a tensor that some points name.
  args: *points
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  writes: input_x
  examples: *point_example
  elsewhere:
    tensorflow: {name: tf.raw_ops.ScatterNdMax, args: {input_x: ref}, lacks: [bad_indices_policy]}

- name: scatter_nd_min
  summary: Lowers to at most the updates the slices of a tensor that some points name.
  args: *points
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  writes: input_x
  examples: *point_example
  elsewhere:
    tensorflow: {name: tf.raw_ops.ScatterNdMin, args: {input_x: ref}, lacks: [bad_indices_policy]}

- name: index_add
  summary: Adds `y` to the slices of a tensor at some indices of an axis.
  args:
    x: tensor
    indices: *index
    y: tensor
    axis: axis
    use_lock: {type: bool, default: true, doc: *lockless}
    check_index_bound: {type: bool, default: true, doc: "If false, an index out of range is skipped."}
  returns: tensor
  kind: composite
  writes: x
  examples: [{x: [4, 3], indices: [2], y: [2, 3], axis: 0}]
  elsewhere:
    torch: {name: torch.Tensor.index_add_, args: {indices: index, y: source, axis: dim}, extra: [use_lock, check_index_bound], lacks: [alpha]}

- name: inplace_index_add
  summary: index_add, with its bounds checked.
  args: {var: tensor, indices: *index, updates: tensor, axis: axis}
  returns: tensor
  kind: composite
  writes: var
  examples: [{var: [4, 3], indices: [2], updates: [2, 3], axis: 0}]
  elsewhere:
    torch: {name: torch.Tensor.index_add_, args: {indices: index, updates: source, axis: dim}, lacks: [alpha]}
