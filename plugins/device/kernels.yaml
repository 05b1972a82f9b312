kernels:
  - &common
    ops: [full]
    platforms: [@platform@]
    dtypes: [bool, numbers]
    priority: 10
    may_decline: @may_decline@
  - <<: *common
    ops: [map]
    takes: [strided, broadcast, overlapping]
    functions: &functions [cast, where, add, sub, mul, div, truncate_div, floor_divide, pow, maximum,
      minimum, neg, abs, floor, ceil, sqrt, exp, log, tanh, sigmoid, erf, erfc, equal, ne, less,
      less_equal, logical_and, logical_or, logical_not]
  - <<: *common
    ops: [copy]
    dtypes: [bool, numbers, float8_e4m3fn, float8_e4m3fnuz, float8_e5m2, float8_e5m2fnuz, float8_e8m0]
    takes: [strided, broadcast]
  - {<<: *common, ops: [cat, gather], takes: [strided, broadcast, empty]}
  - {<<: *common, ops: [iota], dtypes: [int32, int64, float32, float64]}
  - {<<: *common, ops: [argwhere], takes: [empty]}
  - {<<: *common, ops: [reduce], takes: [strided, broadcast, empty], functions: *functions}
  - {<<: *common, ops: [arg_reduce, stable_sort], dtypes: [bool, reals], takes: [strided, broadcast]}
  - {<<: *common, ops: [matmul], dtypes: [numbers], takes: [strided, broadcast, empty], functions: *functions}
  - <<: *common
    ops: [conv]
    dtypes: [floats]
    takes: [strided, broadcast, empty]
    functions: *functions
    prefers: channels_last
  - {<<: *common, ops: [pool], dtypes: [reals], takes: [strided]}
