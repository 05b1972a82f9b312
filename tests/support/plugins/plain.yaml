plugin: plain
version: 1.0.0
opset: 1
kernels:
  - ops: [neg, abs]  # It has no kernel for abs.
    platforms: [cpu]
    dtypes: [float32]
