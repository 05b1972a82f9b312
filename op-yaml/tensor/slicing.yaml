# Each of these gives views.
- name: narrow
  summary: A view of some neighbouring slices along an axis.
  args:
    input: tensor
    axis: axis
    start: {type: int, doc: A negative one counts from the end.}
    length: {type: int, min: 0}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3], axis: 1, start: 1, length: 2}]
  elsewhere:
    torch: {name: torch.narrow, args: {axis: dim}}

- name: slice
  summary: A view of a box, given by its first element and its sizes.
  args:
    input_x: tensor
    begin: {type: ints, min: 0}
    size: {type: ints, min: -1, doc: A size of -1 reaches to the end of its axis.}
  returns: tensor
  kind: composite
  examples: [{input_x: [2, 3], begin: [0, 1], size: [1, 2]}]
  elsewhere:
    tensorflow: {name: tf.slice, args: {input_x: input_}}
    onnx: {name: Slice, args: {input_x: data, begin: starts}, extra: [size], lacks: [ends, axes, steps]}

- name: strided_slice
  summary: The view that Python's `input_x[begin[0]:end[0]:strides[0], ...]` selects.
  description: Bit i of a mask changes the meaning of entry i of the three lists.
  args:
    input_x: tensor
    begin: ints
    end: ints
    strides: ints
    begin_mask: {type: int, min: 0, default: 0, doc: The slice has no start.}
    end_mask: {type: int, min: 0, default: 0, doc: The slice has no stop.}
    ellipsis_mask: {type: int, min: 0, default: 0, doc: The entry is `...`.}
    new_axis_mask: {type: int, min: 0, default: 0, doc: The entry is `None`.}
    shrink_axis_mask: {type: int, min: 0, default: 0, doc: "The entry is the index `begin[i]`."}
  returns: tensor
  kind: composite
  examples: [{input_x: [2, 3], begin: [0, 0], end: [2, 3], strides: [1, 2]}]
  elsewhere:
    tensorflow: {name: tf.strided_slice, args: {input_x: input_}, lacks: [var]}
    onnx:
      name: Slice
      args: {input_x: data, begin: starts, end: ends, strides: steps}
      extra: [begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask]
      lacks: [axes]

- name: split
  summary: Views of consecutive parts of an axis, by their sizes.
  args:
    tensor: tensor
    split_size_or_sections: {type: any, doc: "The size of each part but the last, or a list of all the sizes."}
    axis: &first {type: axis, default: 0}
  returns: tensors
  kind: composite
  examples: [{tensor: [4, 3], split_size_or_sections: 2}]
  elsewhere:
    torch: {name: torch.split, args: {axis: dim}}
    tensorflow:
      name: tf.split
      args: {tensor: value, split_size_or_sections: num_or_size_splits}
      lacks: [num]
      differs: One integer is the number of parts there.
    onnx: {name: Split, args: {tensor: input, split_size_or_sections: split}, lacks: [num_outputs]}

- name: chunk
  summary: Views of at most some number of parts of an axis, all but the last of one size.
  args: {input: tensor, chunks: {type: int, min: 1}, axis: *first}
  returns: tensors
  kind: composite
  examples: [{input: [4, 3], chunks: 2}]
  elsewhere:
    torch: {name: torch.chunk, args: {axis: dim}}
    onnx: {name: Split, args: {chunks: num_outputs}, lacks: [split]}

- name: tensor_split
  summary: Views of consecutive parts of an axis, by their number or their bounds.
  args:
    input: tensor
    indices_or_sections: &bounds
      type: any
      doc: The number of parts, of which the first may be longer by one, or a list of where they meet.
    axis: *first
  returns: tensors
  kind: composite
  examples: [{input: [4, 3], indices_or_sections: 2}]
  elsewhere:
    torch: {name: torch.tensor_split, args: {axis: dim}}

- name: vsplit
  summary: tensor_split along axis 0 of a tensor with at least two.
  args: &fixed {input: tensor, indices_or_sections: *bounds}
  returns: tensors
  kind: composite
  examples: &cube [{input: [2, 2, 2], indices_or_sections: 2}]
  elsewhere:
    torch: {name: torch.vsplit, differs: &even A number of parts must divide the size there.}
    tensorflow: {name: tf.experimental.numpy.vsplit, args: {input: ary}, differs: *even}

- name: hsplit
  summary: tensor_split along axis 1, or along the one axis of a vector.
  args: *fixed
  returns: tensors
  kind: composite
  examples: *cube
  elsewhere:
    torch: {name: torch.hsplit, differs: *even}
    tensorflow: {name: tf.experimental.numpy.hsplit, args: {input: ary}, differs: *even}

- name: dsplit
  summary: tensor_split along axis 2.
  args: *fixed
  returns: tensors
  kind: composite
  examples: *cube
  elsewhere:
    torch: {name: torch.dsplit, differs: *even}
    tensorflow: {name: tf.experimental.numpy.dsplit, args: {input: ary}, differs: *even}

- name: unbind
  summary: A view of each slice along an axis, without that axis.
  args: {input: tensor, dim: *first}
  returns: tensors
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.unbind}
    tensorflow: {name: tf.unstack, args: {input: value, dim: axis}, lacks: [num]}

- name: unstack
  summary: Another name for unbind.
  args: {input_x: tensor, axis: *first}
  returns: tensors
  kind: alias
  alias_of: unbind
