plugin: mpi
version: 0.1.0
opset: 1
# They rank below the cpu plugin's, so that a process without peers never loads MPI.
kernels:
  - &common
    ops: [group_place, group_agree]
    platforms: [cpu]
    dtypes: [int64]
    priority: 5
    may_decline: true
  - {<<: *common, ops: [exchange], dtypes: [bool, numbers], takes: [empty]}
  - {<<: *common, ops: [exchange_beside_matmul], dtypes: [numbers], takes: [strided, empty]}
