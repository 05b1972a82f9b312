plugin: onednn
version: 0.1.0
opset: 1
kernels:
  - ops: [matmul]
    platforms: [cpu]
    dtypes: [float32]
    priority: 50
    takes: [strided, broadcast]
    functions: [all]
    may_decline: true
  - ops: [conv]
    platforms: [cpu]
    dtypes: [float32]
    priority: 50
    takes: [strided, broadcast]
    functions: [all]
    may_decline: true
    prefers: channels_last
