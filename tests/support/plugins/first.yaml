plugin: first
version: 1.0.0
opset: 1
specs:
  - name: first_repeat
    summary: A vector's elements times `factor`, `copies` times over.
    args:
      input: tensor
      factor: {type: float, default: 1}
      copies: {type: int, default: 2, min: 0}
    returns: tensor
    dtypes: [float32]
    kind: primitive
    examples: [{input: [5]}]
  - name: FirstBlend
    summary: A formula op, which needs no code.
    args:
      left: tensor
      right: tensor
      weight: {type: scalar, default: 0.5}
      flipped: {type: bool, default: false}
    returns: tensor
    kind: formula
    formula:
      - {when: flipped, is: right + (left - right) * weight}
      - left + (right - left) * weight
kernels:
  - {ops: [first_repeat], platforms: [cpu], dtypes: [float32]}
