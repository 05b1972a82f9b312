plugin: cpu
version: 0.1.0
opset: 1
kernels:
  - ops: [full]
    platforms: [cpu]
    dtypes: [bool, numbers]
    priority: 10
  - ops: [iota]
    platforms: [cpu]
    dtypes: [int32, int64, float32, float64]
    priority: 10
  - ops: [require_all]
    platforms: [cpu]
    dtypes: [bool]
    priority: 10
    takes: [empty]
  - ops: [print_]
    platforms: [cpu]
    dtypes: [all]
    priority: 10
    takes: [strided, empty]
  - ops: [tensordump]
    platforms: [cpu]
    dtypes: [bool, numbers]
    priority: 10
    takes: [empty]
  - ops: [group_place, group_agree, exchange]
    platforms: [cpu]
    dtypes: [bool, numbers]
    priority: 10
    takes: [empty]
    may_decline: true
  - ops: [map]
    platforms: [cpu]
    dtypes: [bool, numbers]
    priority: 10
    takes: [strided, broadcast, overlapping]
    functions: [all]
  - ops: [reduce]
    platforms: [cpu]
    dtypes: [bool, numbers]
    priority: 10
    takes: [strided, broadcast, empty]
    functions: [all]
  - ops: [arg_reduce]
    platforms: [cpu]
    dtypes: [bool, reals]
    priority: 10
    takes: [strided, broadcast]
  - ops: [copy]
    platforms: [cpu]
    dtypes: [bool, numbers, float8_e4m3fn, float8_e4m3fnuz, float8_e5m2, float8_e5m2fnuz, float8_e8m0, string]
    priority: 10
    takes: [strided, broadcast]
  - ops: [cat, gather]
    platforms: [cpu]
    dtypes: [bool, numbers]
    priority: 10
    takes: [strided, broadcast, empty]
  - ops: [scatter_along]
    platforms: [cpu]
    dtypes: [bool, integers, float32, float64, complex]
    priority: 10
    takes: [strided, empty, overlapping]
  - ops: [scatter_along]
    platforms: [cpu]
    dtypes: [float16, bfloat16]
    priority: 10
    takes: [strided, empty, overlapping]
    limits: [combination == "assign"]
  - ops: [gather_sum]
    platforms: [cpu]
    dtypes: [float32, float64]
    priority: 10
  - ops: [pad]
    platforms: [cpu]
    dtypes: [bool, numbers]
    priority: 10
    may_decline: true
  - ops: [argwhere]
    platforms: [cpu]
    dtypes: [bool, numbers]
    priority: 10
    takes: [empty]
  - ops: [stable_sort]
    platforms: [cpu]
    dtypes: [bool, reals]
    priority: 10
  - ops: [sorted_part]
    platforms: [cpu]
    dtypes: [int32, int64, float32, float64]
    priority: 10
  - ops: [search_sorted]
    platforms: [cpu]
    dtypes: [integers, float32, float64]
    priority: 10
    takes: [empty]
  - ops: [scan]
    platforms: [cpu]
    dtypes: [bool, integers, float32, float64, complex]
    priority: 10
  - ops: [random_uniform, random_draw]
    platforms: [cpu]
    dtypes: [float32, float64]
    priority: 10
  - ops: [random_classes]
    platforms: [cpu]
    dtypes: [int64]
    priority: 10
  - ops: [random_bits]
    platforms: [cpu]
    dtypes: [uint8]
    priority: 10
  - ops: [random_integers]
    platforms: [cpu]
    dtypes: [uint64]
    priority: 10
  - ops: [cdist, pdist]
    platforms: [cpu]
    dtypes: [float32, float64]
    priority: 10
    takes: [strided, broadcast, empty]
  - ops: [sparse_sum, sparse_product, sparse_dense_product]
    platforms: [cpu]
    dtypes: [int64, float32, float64, complex]
    priority: 10
    takes: [empty]
  - ops: [ctc_forward]
    platforms: [cpu]
    dtypes: [float32, float64]
    priority: 10
    takes: [empty]
  - ops: [softmax]
    platforms: [cpu]
    dtypes: [floats]
    priority: 10
    limits: [is_none(dtype) or dtype == dtype(input)]
  - ops: [layer_norm]
    platforms: [cpu]
    dtypes: [floats]
    priority: 10
    limits:
      - is_none(weight) or dtype(weight) == dtype(input)
      - is_none(bias) or dtype(bias) == dtype(input)
  - ops: [attention]
    platforms: [cpu]
    dtypes: [floats]
    priority: 10
    takes: [strided, broadcast, empty]
  - ops: [conv]
    platforms: [cpu]
    dtypes: [float32, float64]
    priority: 10
    takes: [strided, broadcast, empty]
    functions: [all]
    may_decline: true
    prefers: channels_last
  - ops: [matmul]
    platforms: [cpu]
    dtypes: [float32, float64]
    priority: 10
    takes: [strided, broadcast, empty]
    functions: [all]
    may_decline: true
  - ops: [matmul]
    platforms: [cpu]
    dtypes: [integers, complex]
    priority: 10
    takes: [strided, broadcast, empty]
  - ops: [pool]
    platforms: [cpu]
    dtypes: [integers, float32, float64]
    priority: 10
    takes: [strided]
