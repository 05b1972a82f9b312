- name: matmul
  summary: The matrix product over the last two axes. The other axes broadcast.
  description: A 1-d input is a row, a 1-d other is a column, and the result lacks that axis.
  args:
    input: tensor
    other: tensor
    # Input 0 of the epilogue is the product, and the rest broadcast to it.
    epilogue: {type: formula, default: null, internal: true}
    epilogue_inputs: {type: operands, default: [], internal: true, promote: false}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: primitive
  examples: [{input: [2, 3], other: [3, 4]}]
  elsewhere:
    torch: {name: torch.matmul}
    tensorflow:
      name: tf.linalg.matmul
      args: {input: a, other: b}
      lacks: [transpose_a, transpose_b, adjoint_a, adjoint_b, a_is_sparse, b_is_sparse, output_type, grad_a, grad_b]
    onnx: {name: MatMul, args: {input: A, other: B}}
