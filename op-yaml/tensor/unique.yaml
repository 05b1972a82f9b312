- name: unique
  summary: The distinct elements in the order of their first occurrence, and the index among them of each element.
  description: Each NaN is distinct. The indices are int64 if the input is, and otherwise int32.
  args: {input: tensor}
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  status: experimental
  data_dependent: true
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.unique, lacks: [sorted, return_inverse, return_counts, dim], differs: "It sorts the elements, and gives indices only if asked."}
    tensorflow: {name: tf.unique, args: {input: x}, lacks: [out_idx]}
    onnx: {name: Unique, args: {input: X}, lacks: [axis, sorted]}

- name: unique_with_pad
  summary: unique, with the distinct elements padded to the length of a vector.
  args: {x: tensor, pad_num: scalar}
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  status: deprecated
  replacement: unique and pad
  data_dependent: true
  kind: composite
  examples: [{x: [3], pad_num: 0}]

- name: unique_consecutive
  summary: The first of each run of equal elements or slices.
  args:
    input: tensor
    return_inverse: {type: bool, default: false, doc: Also give the int64 index of the run that each is in.}
    return_counts: {type: bool, default: false, doc: Also give the int64 length of each run.}
    dim: {type: axis, default: null, doc: "If none is given, the input is flattened."}
  returns: {values: tensor, inverse: {when: return_inverse}, counts: {when: return_counts}}
  data_dependent: true
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.unique_consecutive}
