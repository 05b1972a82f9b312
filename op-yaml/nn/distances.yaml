- name: cdist
  summary: The distance from each row of one matrix to each row of another. Leading axes broadcast.
  description: Rows are subtracted first, so near ones keep their digits. No power overflows or underflows on the way.
  args:
    x1: tensor
    x2: tensor
    p: &order {type: float, default: 2.0, doc: "The order of the norm, from 0, which counts the differences, to inf."}
  returns: tensor
  dtypes: [floats]
  promote: common
  kind: primitive
  examples: [{x1: [2, 3], x2: [4, 3]}]
  elsewhere:
    torch: {name: torch.cdist, lacks: [compute_mode], differs: "For many rows it expands the squares, which cancel."}

- name: pdist
  summary: The distances of a matrix's rows, as in cdist, for the pairs (0, 1), (0, 2) and so on to (N - 2, N - 1).
  args: {input: tensor, p: *order}
  returns: tensor
  dtypes: [floats]
  kind: primitive
  examples: [{input: [4, 3]}]
  elsewhere:
    torch: {name: torch.pdist}

- name: dist
  summary: The norm of the difference of two tensors, which broadcast, taken as one vector.
  args: {input: tensor, other: tensor, p: {type: float, default: 2, doc: The order of the norm.}}
  returns: tensor
  dtypes: [floats]
  promote: common
  kind: composite
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.dist}
