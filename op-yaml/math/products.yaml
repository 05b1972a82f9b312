- name: mm
  summary: The product of two matrices.
  args: {input: tensor, mat2: tensor}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{input: [2, 3], mat2: [3, 4]}]
  elsewhere:
    torch: {name: torch.mm}
    tensorflow:
      name: tf.linalg.matmul
      args: {input: a, mat2: b}
      lacks: [transpose_a, transpose_b, adjoint_a, adjoint_b, a_is_sparse, b_is_sparse, output_type, grad_a, grad_b]
    onnx: {name: MatMul, args: {input: A, mat2: B}}

- name: bmm
  summary: The products of two batches of matrices. The batches broadcast.
  args: {input_x: tensor, mat2: tensor}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{input_x: [5, 2, 3], mat2: [5, 3, 4]}]
  elsewhere:
    torch: {name: torch.bmm, args: {input_x: input}, differs: "It takes three axes only, and does not broadcast."}
    tensorflow:
      name: tf.linalg.matmul
      args: {input_x: a, mat2: b}
      lacks: [transpose_a, transpose_b, adjoint_a, adjoint_b, a_is_sparse, b_is_sparse, output_type, grad_a, grad_b]
    onnx: {name: MatMul, args: {input_x: A, mat2: B}}

- name: mv
  summary: The product of a matrix and a vector.
  args: {mat: tensor, vec: tensor}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{mat: [2, 3], vec: [3]}]
  elsewhere:
    torch: {name: torch.mv, args: {mat: input}}
    tensorflow: {name: tf.linalg.matvec, args: {mat: a, vec: b}, lacks: [transpose_a, adjoint_a, a_is_sparse, b_is_sparse]}
    onnx: {name: MatMul, args: {mat: A, vec: B}}

- name: addmm
  summary: "`beta * input + alpha * mm(mat1, mat2)`."
  args:
    input: tensor
    mat1: tensor
    mat2: tensor
    beta: &beta {type: scalar, default: 1, keyword_only: true, doc: "With 0, the values that it scales are not read."}
    alpha: &alpha {type: scalar, default: 1, keyword_only: true}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{input: [2, 4], mat1: [2, 3], mat2: [3, 4]}]
  elsewhere:
    torch: {name: torch.addmm}
    onnx: {name: Gemm, args: {input: C, mat1: A, mat2: B}, lacks: [transA, transB]}

- name: addmv
  summary: "`beta * input + alpha * mv(mat, vec)`."
  args: {input: tensor, mat: tensor, vec: tensor, beta: *beta, alpha: *alpha}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{input: [2], mat: [2, 3], vec: [3]}]
  elsewhere:
    torch: {name: torch.addmv}

- name: addr
  summary: "`beta * x + alpha * ger(vec1, vec2)`."
  args: {x: tensor, vec1: tensor, vec2: tensor, beta: *beta, alpha: *alpha}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{x: [2, 3], vec1: [2], vec2: [3]}]
  elsewhere:
    torch: {name: torch.addr, args: {x: input}}

- name: baddbmm
  summary: "`beta * input + alpha * bmm(batch1, batch2)`."
  args:
    input: tensor
    batch1: tensor
    batch2: tensor
    beta: {type: scalar, default: 1, doc: "With 0, the values that it scales are not read."}
    alpha: {type: scalar, default: 1}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{input: [5, 2, 4], batch1: [5, 2, 3], batch2: [5, 3, 4]}]
  elsewhere:
    torch: {name: torch.baddbmm}

- name: addbmm
  summary: "`beta * input + alpha * sum(bmm(batch1, batch2), 0)`. As in `sum`, integers become int64."
  args: {input: tensor, batch1: tensor, batch2: tensor, beta: *beta, alpha: *alpha}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{input: [2, 4], batch1: [5, 2, 3], batch2: [5, 3, 4]}]
  elsewhere:
    torch: {name: torch.addbmm, differs: Integers keep their dtype.}

- name: ger
  summary: Each element of one vector times each of another.
  args: {input: tensor, vec2: tensor}
  returns: tensor
  promote: common
  kind: composite
  examples: [{input: [2], vec2: [3]}]
  elsewhere:
    torch: {name: torch.ger}

- name: outer
  summary: Each element of the input, in row-major order, times each of a vector.
  args: {input: tensor, vec2: tensor}
  returns: tensor
  promote: common
  kind: composite
  examples: [{input: [2], vec2: [3]}]
  elsewhere:
    torch: {name: torch.outer, differs: The input must be a vector.}
    tensorflow: {name: tf.experimental.numpy.outer, args: {input: a, vec2: b}}

- name: kron
  summary: The Kronecker product, in which each element of the input scales a copy of the other.
  args: {input: tensor, other: tensor}
  returns: tensor
  promote: common
  kind: composite
  examples: [{input: [2, 3], other: [3, 2]}]
  elsewhere:
    torch: {name: torch.kron}
    tensorflow: {name: tf.experimental.numpy.kron, args: {input: a, other: b}}

- name: vecdot
  summary: The sum of `conj(x) * y` along an axis. As in `sum`, integers become int64.
  args:
    x: tensor
    y: tensor
    axis: {type: int, default: -1, keyword_only: true, doc: Of the shape that the two broadcast to.}
  returns: tensor
  dtypes: [numbers]
  promote: common
  status: experimental
  kind: composite
  examples: [{x: [2, 3], y: [2, 3]}]
  elsewhere:
    torch: {name: torch.linalg.vecdot, args: {axis: dim}, differs: It takes no integers.}

- name: cross
  summary: The cross products of vectors of three elements. The other axes broadcast.
  args:
    input: tensor
    other: tensor
    dim: {type: int, default: null, doc: By default the first axis of size 3.}
  returns: tensor
  dtypes: [numbers]
  promote: common
  kind: composite
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.cross}
    tensorflow: {name: tf.linalg.cross, args: {input: a, other: b}, extra: [dim], differs: It uses the last axis.}

- name: adjoint
  summary: The conjugate, with the last two axes swapped.
  args: {x: tensor}
  returns: tensor
  kind: composite
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.adjoint, args: {x: input}}
    tensorflow: {name: tf.linalg.adjoint, args: {x: matrix}}

- name: trace
  summary: The sum of a matrix's diagonal, in its dtype.
  args: {input: tensor}
  returns: tensor
  dtypes: [numbers]
  kind: composite
  examples: [{input: [3, 3]}]
  elsewhere:
    torch: {name: torch.trace, differs: Integers become int64.}
    tensorflow: {name: tf.linalg.trace, args: {input: x}}

- name: vander
  summary: A row for each element of a vector, with its powers from `N - 1` down to 0. Integers become int64.
  args:
    x: tensor
    N: {type: int, min: 0, default: null, doc: By default the vector's length.}
  returns: tensor
  dtypes: [numbers]
  kind: composite
  examples: [{x: [3]}]
  elsewhere:
    torch: {name: torch.vander, lacks: [increasing]}
    tensorflow: {name: tf.experimental.numpy.vander, lacks: [increasing]}

- name: cov
  summary: The covariances of variables, which are the rows, over observations, which are the columns.
  description: The result has no axes for one variable. Half types and integers give float32.
  args:
    input: tensor
    correction: {type: int, default: 1, keyword_only: true, doc: Taken from the count that divides the sums.}
    fweights:
      type: tensor
      one_of: [integers]
      promote: false
      default: null
      keyword_only: true
      doc: How many times each observation was made.
    aweights:
      type: tensor
      one_of: [floats]
      promote: false
      default: null
      keyword_only: true
      doc: How much each observation matters.
  returns: tensor
  dtypes: [numbers]
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.cov, differs: Half types keep their dtype.}
