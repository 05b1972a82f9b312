plugin: lapack
version: 0.1.0
opset: 1
kernels:
  - ops: [lu_factor, swap_rows, cholesky_factor, solve_triangular, qr_factor, apply_reflectors, svd_factor, eigenvalues]
    platforms: [cpu]
    dtypes: [float32, float64, complex]
    priority: 50
    takes: [broadcast, empty]
