plugin: tiny
version: 1.0.0
opset: 1
kernels:
  - {ops: [relu], platforms: [cpu], dtypes: [float32], priority: 80}
