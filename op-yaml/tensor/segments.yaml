- name: unsorted_segment_sum
  summary: The sum of the slices in each segment. An empty segment has 0.
  args:
    input_x: tensor
    segment_ids: &ids
      type: tensor
      one_of: [int32, int64]
      promote: false
      doc: The segment of each slice, in the shape of the first axes. A negative one is skipped.
    num_segments: &count {type: int, min: 0}
  returns: tensor
  kind: composite
  examples: [{input_x: [4, 3], segment_ids: [4], num_segments: 2}]
  elsewhere:
    tensorflow: {name: tf.math.unsorted_segment_sum, args: {input_x: data}}

- name: unsorted_segment_prod
  summary: The product of the slices in each segment. An empty segment has 1.
  args: {x: tensor, segment_ids: *ids, num_segments: *count}
  returns: tensor
  kind: composite
  examples: [{x: [4, 3], segment_ids: [4], num_segments: 2}]
  elsewhere:
    tensorflow: {name: tf.math.unsorted_segment_prod, args: {x: data}}

- name: unsorted_segment_max
  summary: The largest of the slices in each segment. An empty segment has the dtype's lowest finite value.
  args: {x: tensor, segment_ids: *ids, num_segments: *count}
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  examples: [{x: [4, 3], segment_ids: [4], num_segments: 2}]
  elsewhere:
    tensorflow: {name: tf.math.unsorted_segment_max, args: {x: data}}

- name: unsorted_segment_min
  summary: The smallest of the slices in each segment. An empty segment has the dtype's highest finite value.
  args: {x: tensor, segment_ids: *ids, num_segments: *count}
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  examples: [{x: [4, 3], segment_ids: [4], num_segments: 2}]
  elsewhere:
    tensorflow: {name: tf.math.unsorted_segment_min, args: {x: data}}

- name: sparse_segment_mean
  summary: The mean of the rows at some indices, for each segment up to the highest. An empty one has 0.
  args:
    x: tensor
    indices: &index {type: tensor, one_of: [int32, int64], promote: false}
    segment_ids: *index
  returns: tensor
  dtypes: [floats, complex]
  kind: composite
  data_dependent: true
  examples: [{x: [4, 3], indices: [2], segment_ids: [2]}]
  elsewhere:
    tensorflow: {name: tf.sparse.segment_mean, args: {x: data}, lacks: [num_segments, sparse_gradient]}
