- name: coo_add
  summary: The sum of two COO tensors of one shape, in row-major order.
  args:
    x1: coo
    x2: coo
    thresh:
      type: operand
      one_of: [reals]
      promote: false
      doc: One value. An entry of the sum whose magnitude is below it is dropped.
  returns: coo
  dtypes: [numbers]
  status: experimental
  kind: composite
  data_dependent: true
  examples: [{x1: [3, 4], x2: [3, 4], thresh: 0}]
  elsewhere:
    tensorflow: {name: tf.sparse.add, args: {x1: a, x2: b, thresh: threshold}, defaults: {thresh: 0}}

- name: coo_concat
  summary: COO tensors joined along an axis, in row-major order. Their other sizes must agree.
  args:
    sp_input: coo_list
    concat_dim: {type: int, default: 0}
  returns: coo
  status: experimental
  kind: composite
  data_dependent: true
  examples: [{sp_input: [[3, 4], [2, 4]]}]
  elsewhere:
    torch: {name: torch.cat, args: {sp_input: tensors, concat_dim: dim}, differs: The entries are not sorted there.}
    tensorflow: {name: tf.sparse.concat, args: {sp_input: sp_inputs, concat_dim: axis}, lacks: [expand_nonconcat_dims]}

- name: csr_add
  summary: "`alpha * a + beta * b` for CSR matrices of one shape. It has the entries of both, in order."
  args:
    a: csr
    b: csr
    alpha: &factor {type: operand, promote: false, doc: It broadcasts to the matrices' shape.}
    beta: *factor
  returns: csr
  dtypes: [numbers]
  status: experimental
  kind: composite
  data_dependent: true
  examples: [{a: [3, 4], b: [3, 4], alpha: 1, beta: 2}]

- name: csr_mm
  summary: The product of two CSR matrices. It has an entry wherever two entries meet, in order.
  description: In Python `b` may also be dense, and then so is the result.
  args:
    a: csr
    b: csr
    trans_a: &flag {type: bool, default: false}
    trans_b: *flag
    adjoint_a: &adjoint {type: bool, default: false, doc: Transpose and conjugate it.}
    adjoint_b: *adjoint
  returns: csr
  dtypes: [numbers]
  status: experimental
  kind: composite
  data_dependent: true
  examples: [{a: [3, 4], b: [4, 2]}]
  elsewhere:
    torch: {name: torch.mm, args: {a: input, b: mat2}, extra: [trans_a, trans_b, adjoint_a, adjoint_b]}

- name: csr_dense_mm
  summary: The dense product of a CSR matrix with a dense matrix or vector.
  args: {a: csr, b: tensor, trans_a: *flag, trans_b: *flag, adjoint_a: *adjoint, adjoint_b: *adjoint}
  returns: tensor
  dtypes: [numbers]
  catalog: false
  kind: composite
  examples: [{a: [3, 4], b: [4, 2]}]

- name: csr_softmax
  summary: The softmax of the stored values of each row. The other elements take no part.
  args:
    logits: csr
    dtype: {type: dtype, one_of: [floats], doc: The result's.}
  returns: csr
  dtypes: [reals]
  status: experimental
  kind: composite
  examples: [{logits: [3, 4], dtype: float32}]
  elsewhere:
    tensorflow: {name: tf.sparse.softmax, args: {logits: sp_input}, extra: [dtype]}
