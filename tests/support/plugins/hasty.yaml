plugin: hasty
version: 1.0.0
opset: 1
kernels:
  - {ops: [neg], platforms: [cpu], dtypes: [float32]}
  - ops: [square]
    platforms: [cpu]
    dtypes: [float32]
    warnings: [{kind: accuracy, text: It rounds down., tolerance: 1e-3}]
