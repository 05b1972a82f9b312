plugin: cpu
version: 0.1.0
opset: 1
kernels:
  - ops: [full]
    platforms: [cpu]
    dtypes: [bool, numbers]
    priority: 10
