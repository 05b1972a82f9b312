- name: subtract
  summary: One operand less a multiple of another.
  args:
    input: operand
    other: operand
    alpha: {type: operand, default: 1, keyword_only: true}
  returns: tensor
  dtypes: [numbers]
  promote: wrapping
  kind: formula
  formula: input - alpha * other
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.subtract}
    tensorflow: {name: tf.math.subtract, args: {input: x, other: y}, extra: [alpha]}
    onnx: {name: Sub, args: {input: A, other: B}, extra: [alpha]}

- name: addcmul
  summary: The input plus a multiple of a product.
  description: The value alone does not widen floats.
  args:
    input: tensor
    tensor1: tensor
    tensor2: tensor
    value: {type: operand, default: 1}
  returns: tensor
  promote: wrapping
  kind: formula
  formula:
    - when: is_floating(input) and is_floating(value) and dtype(input) == dtype(tensor1) and dtype(input) == dtype(tensor2)
      promote: none
      is: input + value * (tensor1 * tensor2)
    - is: input + value * (tensor1 * tensor2)
  examples: [{input: [2, 3], tensor1: [2, 3], tensor2: [2, 3]}]
  elsewhere:
    torch: {name: torch.addcmul}

- name: addcdiv
  summary: The input plus a multiple of a quotient.
  description: The value alone does not widen floats.
  args:
    input: tensor
    tensor1: tensor
    tensor2: tensor
    value: {type: operand, default: 1}
  returns: tensor
  promote: floating
  kind: formula
  formula:
    - when: is_floating(input) and is_floating(value) and dtype(input) == dtype(tensor1) and dtype(input) == dtype(tensor2)
      promote: none
      is: input + value * (tensor1 / tensor2)
    - is: input + value * (tensor1 / tensor2)
  examples: [{input: [2, 3], tensor1: [2, 3], tensor2: [2, 3]}]
  elsewhere:
    torch: {name: torch.addcdiv}

- name: lerp
  summary: The point at a weight along the way from the input to an end.
  args:
    input: tensor
    end: tensor
    weight: operand
  returns: tensor
  promote: floating
  kind: formula
  # Going from the nearer end makes both ends exact.
  formula: where(abs(weight) < 0.5, input + weight * (end - input), end - (1 - weight) * (end - input))
  examples: [{input: [2, 3], end: [2, 3], weight: [2, 3]}]
  elsewhere:
    torch: {name: torch.lerp}

- name: xdivy
  summary: The quotient of two operands, and 0 where the first is 0 and the second is not NaN.
  args: {x: operand, y: operand}
  returns: tensor
  promote: floating
  kind: formula
  formula: where(x == 0 and y == y, 0, x / y)
  examples: [{x: [2, 3], y: [2, 3]}]
  elsewhere:
    tensorflow: {name: tf.math.xdivy}

- name: addn
  summary: The sum of tensors of one shape.
  args:
    x: tensors
  returns: tensor
  promote: common
  kind: composite
  examples: [{x: [[2, 3], [2, 3]]}]
  elsewhere:
    tensorflow: {name: tf.math.add_n, args: {x: inputs}}
    onnx: {name: Sum, args: {x: data_0}}

- name: accumulate_n
  summary: The same as addn.
  args:
    x: tensors
  returns: tensor
  promote: common
  kind: composite
  examples: [{x: [[2, 3], [2, 3]]}]
  elsewhere:
    tensorflow: {name: tf.math.accumulate_n, args: {x: inputs}, lacks: [shape, tensor_dtype]}
    onnx: {name: Sum, args: {x: data_0}}
