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
