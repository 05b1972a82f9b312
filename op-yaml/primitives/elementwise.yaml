- name: map
  summary: A formula evaluated for each element. Every formula op, and each fused chain of them, runs as this.
  description: The inputs are tensors that broadcast, and scalars. The result has the last instruction's dtype.
  args:
    formula: formula
    inputs: {type: operands, promote: false}
  returns: tensor
  catalog: false
  kind: primitive
  examples: [{formula: add, inputs: [[2, 3], [2, 3]]}]

- name: copy
  summary: The same elements in new, contiguous memory.
  description: A kernel that takes strided operands may also be given a strided output.
  args: {input: tensor}
  returns: tensor
  dtypes: [all]
  catalog: false
  kind: primitive
  examples: [{input: [2, 3]}]

- name: iota
  summary: 0, 1, 2 and so on, below a count.
  args:
    count: {type: int, min: 0}
    dtype: {type: dtype, default: int64, one_of: [int32, int64, float32, float64]}
  returns: tensor
  catalog: false
  kind: primitive
  examples: [{count: 5}]

- name: require_all
  summary: Fails with a message unless every element is true. The result is empty.
  description: A composite sees no data, so this is how it refuses values.
  args:
    condition: {type: tensor, one_of: [bool]}
    message: string
  returns: tensor
  dtypes: [bool]
  effect: true
  catalog: false
  kind: primitive
  rule: no_result
  examples: [{condition: [2, 3], message: a value is false}]
