plugin: faulty
version: 1.0.0
opset: 1
specs:
  - name: faulty_double
    summary: A formula op of its own, whose kernel is off by one.
    args: {input: tensor}
    returns: tensor
    kind: formula
    formula: input + input
kernels:
  - &common
    ops: [square, neg, relu, abs, floor, exp, sqrt, mul, softmax, faulty_double]
    platforms: [cpu]
    dtypes: [float32]
  - {<<: *common, ops: [ceil], takes: [strided]}
  - {<<: *common, ops: [add], takes: [overlapping]}
  - {<<: *common, ops: [log, reduce], may_decline: true}
  - {<<: *common, ops: [map], functions: [neg, abs], may_decline: true}
  - {<<: *common, ops: [copy], dtypes: [int32], takes: [strided]}
  - {<<: *common, ops: [matmul], dtypes: [float16, float32, float64], may_decline: true}
  - {<<: *common, ops: [matmul], dtypes: [int64], limits: ["rank(input) == 16"]}
  - <<: *common
    ops: [gather]
    limits: [axis == 0, dtype(input_indices) == "int64"]
