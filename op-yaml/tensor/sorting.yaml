- name: sort
  summary: The elements in order along an axis, and their int32 indices.
  description: Equal elements keep their order. NaN counts as the largest.
  args:
    input_x: tensor
    axis: {type: axis, default: -1}
    descending: {type: bool, default: false}
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  kind: composite
  examples: [{input_x: [2, 3]}]
  elsewhere:
    torch: {name: torch.sort, args: {input_x: input, axis: dim}}
