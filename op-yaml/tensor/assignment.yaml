- name: assign
  summary: Stores a value in a tensor, broadcast to its shape and cast to its dtype.
  args:
    variable: tensor
    value: {type: operand, promote: false}
  returns: tensor
  kind: composite
  writes: variable
  examples: [{variable: [2, 3], value: [2, 3]}]
  elsewhere:
    torch: {name: torch.Tensor.copy_, args: {value: other}}
    tensorflow: {name: tf.Variable.assign, args: {variable: self}, lacks: [use_locking, read_value]}

- name: assign_add
  summary: Adds a value to a tensor, in place.
  args: {variable: tensor, value: operand}
  returns: tensor
  dtypes: [numbers]
  promote: wrapping
  kind: formula
  formula: variable + value
  writes: variable
  examples: [{variable: [2, 3], value: [2, 3]}]
  elsewhere:
    torch: {name: torch.Tensor.add_, args: {value: other}, lacks: [alpha]}
    tensorflow: {name: tf.Variable.assign_add, args: {variable: self, value: delta}, lacks: [use_locking, read_value]}

- name: assign_sub
  summary: Subtracts a value from a tensor, in place.
  args: {variable: tensor, value: operand}
  returns: tensor
  dtypes: [numbers]
  promote: wrapping
  kind: formula
  formula: variable - value
  writes: variable
  examples: [{variable: [2, 3], value: [2, 3]}]
  elsewhere:
    torch: {name: torch.Tensor.sub_, args: {value: other}, lacks: [alpha]}
    tensorflow: {name: tf.Variable.assign_sub, args: {variable: self, value: delta}, lacks: [use_locking, read_value]}
