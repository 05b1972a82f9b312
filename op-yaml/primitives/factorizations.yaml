# Each works on the last two axes. The others are the batch, and broadcast among the operands.
- name: lu_factor
  summary: The LU factorisation with row swaps. A singular matrix has a zero on the diagonal.
  description: |
    U lies on and above the diagonal, and L, whose diagonal is ones, below it. Step i swapped row i
    with row `pivots[i]`, which is int64 and counts from 0.
  args: {input: tensor}
  returns: {factors: tensor, pivots: tensor}
  dtypes: &lapack [float32, float64, complex]
  catalog: false
  kind: primitive
  examples: [{input: [2, 3, 3]}]

- name: swap_rows
  summary: Swaps row i with row `pivots[i]`, for each i in order. A pivot that is no row is an error.
  args:
    input: tensor
    pivots: {type: tensor, one_of: [int64], promote: false}
  returns: tensor
  dtypes: *lapack
  catalog: false
  kind: primitive
  examples: [{input: [2, 3, 4], pivots: [2, 3]}]

- name: cholesky_factor
  summary: The lower triangular L whose product with its adjoint has the input's lower triangle.
  description: If a matrix is not positive definite, the error names the first such.
  args: {input: tensor}
  returns: tensor
  dtypes: *lapack
  catalog: false
  kind: primitive
  examples: [{input: [2, 1, 1]}]

- name: solve_triangular
  summary: The X for which one triangle of the matrix, or the adjoint of that, times X is `rhs`.
  description: If a matrix has a zero on its diagonal, the error names the first such.
  args:
    matrix: tensor
    rhs: tensor
    triangle:
      type: enum
      name: Triangle
      choices: [lower, upper, unit_lower]
      doc: "`unit_lower` reads the diagonal as ones."
    adjoint: {type: bool, default: false}
  returns: tensor
  dtypes: *lapack
  promote: common
  catalog: false
  kind: primitive
  examples: [{matrix: [2, 3, 3], rhs: [2, 3, 4], triangle: lower}]

- name: qr_factor
  summary: The QR factorisation, with R on and above the diagonal and Q's reflectors below it.
  description: |
    Q is the product of the `I - scales[i] v adjoint(v)`, where v is column i with 1 on the diagonal
    and zeros above it.
  args: {input: tensor}
  returns: {reflectors: tensor, scales: tensor}
  dtypes: *lapack
  catalog: false
  kind: primitive
  examples: [{input: [2, 4, 3]}]

- name: apply_reflectors
  summary: The square Q that `qr_factor` describes, or its adjoint, times a matrix.
  args:
    reflectors: tensor
    scales: tensor
    other: tensor
    adjoint: {type: bool, default: false}
  returns: tensor
  dtypes: *lapack
  promote: common
  catalog: false
  kind: primitive
  examples: [{reflectors: [2, 4, 3], scales: [2, 3], other: [2, 4, 5]}]

- name: svd_factor
  summary: The real singular values from the largest down, and the factors on their left and right.
  description: All three are NaN for a matrix that is not finite.
  args:
    input: tensor
    vectors: {type: enum, name: SingularVectors, choices: [omitted, reduced, full]}
  returns: {values: tensor, left: &vectors {when: vectors != "omitted"}, right: *vectors}
  dtypes: *lapack
  catalog: false
  kind: primitive
  examples: [{input: [2, 4, 3], vectors: omitted}]

- name: eigenvalues
  summary: The complex eigenvalues, in any order. They are NaN for a matrix that is not finite.
  args: {input: tensor}
  returns: tensor
  dtypes: *lapack
  catalog: false
  kind: primitive
  examples: [{input: [2, 3, 3]}]
