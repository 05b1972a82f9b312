plugin: vendor
version: 2.0.0
opset: 1
specs:
  - name: vendor_cube
    summary: A formula op.
    args: {input: tensor}
    returns: tensor
    kind: formula
    formula: square(input) * input
  - name: vendor_halves
    summary: A composite op with a list of results.
    args: {input: tensor}
    returns: tensors
    kind: composite
  - name: vendor_twice
    summary: A primitive with its own rule, and a parameter that is newer than its kernel.
    args: {input: tensor, reversed: {type: bool, default: false, since: 2}}
    returns: tensor
    kind: primitive
  - name: vendor_count
    summary: A primitive with a shared rule and an effect. It gives how often it has run.
    args: {input: tensor}
    returns: tensor
    kind: primitive
    rule: same_as_input
    effect: true
  - name: vendor_draw
    summary: A random primitive. It gives its positions in the random stream.
    args: {input: tensor}
    returns: tensor
    kind: primitive
    rule: same_as_input
    random: true
composites: [vendor_halves]
kernels:
  - ops: [relu, tanh, vendor_twice, vendor_count, vendor_draw]
    platforms: [cpu]
    dtypes: [float32]
    priority: 80
  - ops: [matmul, softmax]
    platforms: [cpu]
    dtypes: [float32]
    priority: 80
    may_decline: true
