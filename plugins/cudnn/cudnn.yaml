plugin: cudnn
version: 0.1.0
opset: 1
kernels:
  - &common
    ops: [softmax]
    platforms: [cuda]
    dtypes: [floats]
    priority: 50
    may_decline: true
  - <<: *common
    ops: [conv]
    takes: [strided, broadcast]
    functions: [cast, add, maximum]
    prefers: channels_last
  - <<: *common
    ops: [pool]
    takes: [strided]
    # A longer window is a long sum in one thread, which is slow and drifts.
    limits: [not return_indices, max(dilation) == 1, divisor == 0, prod(window) <= 256]
  - <<: *common
    ops: [layer_norm]
    dtypes: [float16, bfloat16, float32]
    limits: [not is_none(weight)]
  - <<: *common
    ops: [attention]
    dtypes: [float16, bfloat16]
    takes: [strided]
    limits:
      # The kernels take a row's maximum before they scale it.
      - scale > 0
      - dtype(key) == dtype(query) and dtype(value) == dtype(query)
      - is_none(bias) and is_none(mask) and is_none(bounds)
      - is_none(pages) and is_none(kept_bits) and not return_statistics
