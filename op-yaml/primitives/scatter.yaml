- name: scatter_along
  summary: A copy of the input in which updates are combined with the elements at some indices of an axis.
  description: |
    The updates have the input's sizes except along the axis, or are one 0-d value. The indices have
    those sizes too, or are one vector for all slices. Updates of one element apply in their order, and
    their sum does not drift. A negative index counts from the end, and one out of range is an error.
    Integers are divided toward zero. Bools take only `assign`, `max` and `min`.
  args:
    input: tensor
    indices: {type: tensor, one_of: [int32, int64], promote: false}
    updates: tensor
    axis: axis
    combination: {type: enum, name: Combination, choices: [assign, add, sub, mul, div, max, min], default: assign}
  returns: tensor
  promote: common
  catalog: false
  kind: primitive
  examples: [{input: [4, 3], indices: [2], updates: [2, 3], axis: 0}]
