- name: onnx_resize
  summary: The input in new sizes, by any of the filters and coordinates of Resize.
  args:
    input: tensor
    sizes: {type: ints, min: 0, default: null}
    scales: {type: ints, default: null, doc: "In units of 2^-40, since only integers can decide a plan."}
    region: {type: ints, default: null, doc: "In the same units: each start, and then each end."}
    axes: {type: ints, default: null}
    filter: {type: enum, name: OnnxFilter, choices: [nearest, linear, cubic], default: nearest}
    coordinates:
      type: enum
      name: OnnxCoordinates
      choices: [half_pixel, half_pixel_symmetric, pytorch_half_pixel, align_corners, asymmetric, tf_half_pixel_for_nn, tf_crop_and_resize]
      default: half_pixel
    rounding: {type: enum, name: OnnxRounding, choices: [round_prefer_floor, round_prefer_ceil, floor, ceil], default: round_prefer_floor}
    aspect: {type: enum, name: OnnxAspect, choices: [stretch, not_larger, not_smaller], default: stretch}
    antialias: {type: bool, default: false}
    exclude_outside: {type: bool, default: false}
    cubic_slope: {type: float, default: -0.75}
    extrapolation: {type: float, default: 0}
  returns: tensor
  dtypes: [bool, reals]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], sizes: [4, 5]}]
  elsewhere:
    onnx:
      name: Resize
      args: {input: X, region: roi, filter: mode, coordinates: coordinate_transformation_mode, rounding: nearest_mode, aspect: keep_aspect_ratio_policy, cubic_slope: cubic_coeff_a, extrapolation: extrapolation_value}

- name: onnx_grid_sample
  summary: grid_sample with any number of axes, a cubic filter, and ties that round to even.
  args:
    input: tensor
    grid: {type: tensor, one_of: [floats], promote: false}
    filter: {type: enum, name: OnnxFilter, choices: [nearest, linear, cubic], default: linear}
    padding: {type: enum, name: GridPaddingMode, choices: [zeros, border, reflection], default: zeros}
    align_corners: {type: bool, default: false}
  returns: tensor
  dtypes: [floats]
  catalog: false
  kind: composite
  examples: [{input: [1, 2, 4, 4], grid: [1, 3, 3, 2]}]
