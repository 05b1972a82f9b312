plugin: acme
version: 1.2.0
opset: 1
provides: {platform: acme, variants: [gen1, gen2]}
kernels:
  - ops: [add, mul, sigmoid, full]
    platforms: [acme]
    dtypes: [float32]
  - ops: [relu]
    platforms: [acme]
    dtypes: [float32]
    limits: [count(input) <= 8]
    warnings: [{kind: accuracy, when: variant == "gen1", text: Zeros may lose their sign.}]
