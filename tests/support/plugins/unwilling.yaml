plugin: unwilling
version: 1.0.0
opset: 1
kernels:
  - {ops: [exp], platforms: [cpu], dtypes: [float32]}
