plugin: cublas
version: 0.1.0
opset: 1
kernels:
  - ops: [matmul]
    platforms: [cuda]
    dtypes: [floats, complex64, complex128]
    priority: 50
    takes: [strided, broadcast]
    functions: [cast, add, div, maximum]
    may_decline: true
