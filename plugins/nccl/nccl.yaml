plugin: nccl
version: 0.1.0
opset: 1
kernels:
  - {ops: [exchange], platforms: [cuda], dtypes: [bool, numbers], priority: 50, takes: [empty]}
  - {ops: [exchange_beside_matmul], platforms: [cuda], dtypes: [numbers], priority: 50, takes: [strided, empty]}
