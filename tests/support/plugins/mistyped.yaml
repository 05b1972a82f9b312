plugin: mistyped
version: 1.0.0
opset: 1
kernels:
  - ops: [neg]
    platforms: [cpu]
    dtypes: [flaot32]
