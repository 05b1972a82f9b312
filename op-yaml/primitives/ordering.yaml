- name: scan
  summary: For each element, the fold of those up to it along an axis, in the input's dtype.
  description: Sums do not drift, integers wrap, and NaN propagates. Bools take only `max` and `min`.
  args:
    input: tensor
    operation: {type: enum, name: ScanOperation, choices: [sum, prod, max, min]}
    axis: axis
    decay:
      type: tensor
      default: null
      doc: For a sum of real floats, in the input's shape. The total so far is multiplied by it before each step.
  returns: tensor
  promote: common
  catalog: false
  kind: primitive
  examples: [{input: [2, 3], operation: sum, axis: 1}, {input: [3, 2], operation: max, axis: 0}]

- name: sorted_part
  summary: Some neighbouring elements of what stable_sort gives, and their indices.
  args:
    input: tensor
    axis: axis
    first: {type: int, min: 0}
    count: {type: int, min: 0}
    descending: {type: bool, default: false}
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  catalog: false
  kind: composite
  examples: [{input: [2, 5], axis: 1, first: 1, count: 2}]

- name: search_sorted
  summary: For each value, the int64 count of the elements of a sorted vector that are below it.
  description: |
    The vectors lie along the last axis. With other axes, the values have those too. NaN counts as
    the largest.
  args:
    sorted: tensor
    values: tensor
    right: {type: bool, default: false, doc: Count the equal elements too.}
  returns: tensor
  dtypes: [reals]
  promote: common
  catalog: false
  kind: primitive
  examples: [{sorted: [1], values: [2, 3]}]
