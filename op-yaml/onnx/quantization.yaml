- name: onnx_quantize
  summary: "`round(input / scale) + zero_point`, saturated to an integer dtype."
  args:
    input: tensor
    scale: &scale {type: tensor, one_of: [floats], promote: false}
    zero_point: &zero_point {type: tensor, default: null, one_of: [integers], promote: false}
    axis: &axis {type: int, default: 1, doc: Of a scale or a zero point that has several elements.}
    block: &block {type: int, min: 0, default: 0, doc: How many neighbours along the axis share each.}
    dtype: {type: dtype, default: null, one_of: [integers], doc: "If none is given: the zero point's, or uint8."}
  returns: tensor
  dtypes: [int32, floats]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], scale: [3]}]
  elsewhere:
    onnx:
      name: QuantizeLinear
      args: {input: x, scale: y_scale, zero_point: y_zero_point, block: block_size, dtype: output_dtype}
      lacks: [precision, saturate]

- name: onnx_dequantize
  summary: "`(input - zero_point) * scale`, in the scale's dtype."
  args:
    input: tensor
    scale: *scale
    zero_point: *zero_point
    axis: *axis
    block: *block
  returns: tensor
  dtypes: [int8, int16, int32, uint8, uint16]
  catalog: false
  kind: composite
  examples: [{input: [2, 3], scale: [3]}]
  elsewhere:
    onnx:
      name: DequantizeLinear
      args: {input: x, scale: x_scale, zero_point: x_zero_point, block: block_size}
      lacks: [output_dtype]
