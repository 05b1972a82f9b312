# Matrices lie along the last two axes. The others are the batch, and broadcast among the operands.
- name: cholesky
  summary: The triangular L for which `L @ adjoint(L)` is the input, or with `upper` its adjoint.
  description: It reads only the triangle that it gives. A matrix that is not positive definite is an error.
  args: {input_x: tensor, upper: &upper {type: bool, default: false}}
  returns: tensor
  dtypes: &inexact [floats, complex]
  kind: composite
  examples: [{input_x: [2, 1, 1]}]
  elsewhere:
    torch: {name: torch.linalg.cholesky, args: {input_x: input}}
    tensorflow: {name: tf.linalg.cholesky, args: {input_x: input}, extra: [upper]}

- name: cholesky_solve
  summary: The X for which `A @ X` is the input, given A's Cholesky factor.
  args:
    input: tensor
    input2: {type: tensor, doc: The factor. Its other triangle is not read.}
    upper: *upper
  returns: tensor
  dtypes: *inexact
  promote: common
  status: experimental
  kind: composite
  examples: [{input: [3, 2], input2: [3, 3]}]
  elsewhere:
    torch: {name: torch.cholesky_solve}
    tensorflow: {name: tf.linalg.cholesky_solve, args: {input: rhs, input2: chol}, extra: [upper]}

- name: inverse
  summary: The inverse of each matrix. A singular one is an error.
  args: {input: tensor}
  returns: tensor
  dtypes: *inexact
  kind: composite
  examples: [{input: [2, 1, 1]}]
  elsewhere:
    torch: {name: torch.inverse}
    tensorflow: {name: tf.linalg.inv, lacks: [adjoint]}

- name: matrix_solve
  summary: The X for which `matrix @ X` is `rhs`. A singular matrix is an error.
  args:
    matrix: tensor
    rhs: tensor
    adjoint: {type: bool, default: false, doc: Whether the matrix's adjoint takes its place.}
  returns: tensor
  dtypes: *inexact
  promote: common
  kind: composite
  examples: [{matrix: [2, 1, 1], rhs: [2, 1, 3]}]
  elsewhere:
    torch: {name: torch.linalg.solve, args: {matrix: A, rhs: B}, extra: [adjoint], lacks: [left]}
    tensorflow: {name: tf.linalg.solve}

- name: lu_solve
  summary: The X for which `A @ X` is b, given A's LU factorisation.
  args:
    b: tensor
    LU_data: &factors {type: tensor, doc: "U, and below the diagonal L, whose diagonal is ones."}
    LU_pivots: &pivots
      type: tensor
      one_of: [integers]
      promote: false
      doc: The row that each row was swapped with, counted from 1.
  returns: tensor
  dtypes: *inexact
  promote: common
  status: experimental
  kind: composite
  examples: [{b: [3, 2], LU_data: [3, 3], LU_pivots: [3]}]
  elsewhere:
    torch: {name: torch.linalg.lu_solve, args: {b: B, LU_data: LU, LU_pivots: pivots}, lacks: [left, adjoint]}
    tensorflow:
      name: tf.linalg.lu_solve
      args: {b: rhs, LU_data: lower_upper, LU_pivots: perm}
      lacks: [validate_args]
      differs: It takes a permutation that counts from 0.

- name: lu_unpack
  summary: The P, L and U of an LU factorisation, whose product is the matrix. Those not asked for are none.
  args:
    LU_data: *factors
    LU_pivots: *pivots
    unpack_data: {type: bool, default: true}
    unpack_pivots: {type: bool, default: true}
  returns: {P: {when: unpack_pivots}, L: {when: unpack_data}, U: {when: unpack_data}}
  dtypes: [numbers]
  kind: composite
  examples: [{LU_data: [3, 3], LU_pivots: [3]}]
  elsewhere:
    torch: {name: torch.lu_unpack, differs: Those not asked for are empty.}

- name: slogdet
  summary: The sign of each determinant, and the real logarithm of its magnitude.
  description: A singular matrix gives 0 and -inf.
  args: {input: tensor}
  returns: {sign: tensor, logabsdet: tensor}
  dtypes: *inexact
  kind: composite
  examples: [{input: [3, 3]}]
  elsewhere:
    torch: {name: torch.slogdet}
    tensorflow: {name: tf.linalg.slogdet}

- name: logdet
  summary: The logarithm of each determinant, even of one that would overflow. It is NaN for a negative one.
  args: {input: tensor}
  returns: tensor
  dtypes: *inexact
  kind: composite
  examples: [{input: [3, 3]}]
  elsewhere:
    torch: {name: torch.logdet}
    tensorflow: {name: tf.linalg.logdet, args: {input: matrix}, differs: The matrix must be positive definite.}

- name: geqrf
  summary: The QR factorisation, as R with Q's Householder vectors below its diagonal, and their scales.
  args: {input: tensor}
  returns: {y: tensor, tau: tensor}
  dtypes: *inexact
  status: experimental
  kind: composite
  examples: [{input: [4, 3]}]
  elsewhere:
    torch: {name: torch.geqrf}

- name: orgqr
  summary: The first columns of the Q that `geqrf` describes, in the input's shape.
  args:
    input: &reflectors {type: tensor, doc: The Householder vectors.}
    input2: &scales {type: tensor, doc: Their scales.}
  returns: tensor
  dtypes: *inexact
  promote: common
  kind: composite
  examples: [{input: [4, 3], input2: [3]}]
  elsewhere:
    torch: {name: torch.orgqr}

- name: ormqr
  summary: The product of the Q that `geqrf` describes and another matrix.
  args:
    input: *reflectors
    tau: *scales
    other: tensor
    left: {type: bool, default: true, doc: Whether Q is on the left.}
    transpose: {type: bool, default: false, doc: Whether Q's adjoint takes its place.}
  returns: tensor
  dtypes: *inexact
  promote: common
  kind: composite
  examples: [{input: [4, 3], tau: [3], other: [4, 2]}]
  elsewhere:
    torch: {name: torch.ormqr, args: {tau: input2, other: input3}}

- name: svd
  summary: The real singular values from the largest down, and u and v such that the input is `u @ diag(s) @ adjoint(v)`.
  description: A matrix that is not finite gives NaN.
  args:
    input: tensor
    full_matrices: {type: bool, default: false, doc: Whether u and v are square.}
    compute_uv: {type: bool, default: true, doc: "Without them, s is the only result."}
  returns: {s: tensor, u: {when: compute_uv}, v: {when: compute_uv}}
  dtypes: *inexact
  kind: composite
  examples: [{input: [4, 3]}]
  elsewhere:
    torch: {name: torch.svd, extra: [full_matrices, compute_uv], lacks: [some], order: [1, 0, 2], differs: "`some` is the opposite of `full_matrices`, and without `compute_uv` it gives zeros for u and v."}
    tensorflow: {name: tf.linalg.svd, args: {input: tensor}}

- name: pinv
  summary: The Moore-Penrose pseudo-inverse.
  description: |
    Singular values count as zero up to `atol`, or `rtol` times the largest. Either may be a tensor
    that broadcasts with the batch.
  args:
    x: tensor
    atol: {type: operand, default: null, keyword_only: true, promote: false, doc: By default 0.}
    rtol:
      type: operand
      default: null
      keyword_only: true
      promote: false
      doc: By default 0 if `atol` is positive, and otherwise the longer side times the epsilon of float32 or float64.
    hermitian: {type: bool, default: false, keyword_only: true, doc: Whether only the lower triangle is read.}
  returns: tensor
  dtypes: *inexact
  kind: composite
  examples: [{x: [4, 3]}]
  elsewhere:
    torch: {name: torch.linalg.pinv, args: {x: input}}
    tensorflow: {name: tf.linalg.pinv, args: {x: a, rtol: rcond}, extra: [atol, hermitian], lacks: [validate_args]}

- name: cond
  summary: The condition number, which is a matrix's norm times its inverse's. It is inf for a singular matrix.
  description: With 2 and -2, it is the largest singular value over the least and the reverse, for a matrix of any shape.
  args:
    A: tensor
    p: {type: any, default: null, doc: "An `ord` that `norm` takes for matrices, by default 2."}
  returns: tensor
  dtypes: *inexact
  kind: composite
  examples: [{A: [3, 3]}]
  elsewhere:
    torch: {name: torch.linalg.cond, args: {A: input}}

- name: eigvals
  summary: The complex eigenvalues, in no set order. A matrix that is not finite gives NaN.
  args: {A: tensor}
  returns: tensor
  dtypes: *inexact
  status: experimental
  kind: composite
  examples: [{A: [3, 3]}]
  elsewhere:
    torch: {name: torch.linalg.eigvals, args: {A: input}}
    tensorflow: {name: tf.linalg.eigvals, args: {A: tensor}}
