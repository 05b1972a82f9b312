- name: bartlett_window
  summary: A triangular window.
  args:
    window_length: {type: int, min: 0}
    periodic: {type: bool, default: true, doc: Give the symmetric window of one more element without its last.}
    dtype: {type: dtype, default: null, one_of: [floats], keyword_only: true, doc: By default float32.}
  returns: tensor
  kind: composite
  examples: [{window_length: 8}]
  elsewhere:
    torch: {name: torch.bartlett_window}

- name: blackman_window
  summary: Blackman's window, 0.42 - 0.5 cos(t) + 0.08 cos(2t) for t from 0 to 2 pi.
  args:
    window_length: {type: int, min: 0}
    periodic: {type: bool, default: true, doc: Give the symmetric window of one more element without its last.}
    dtype: {type: dtype, default: null, one_of: [floats], keyword_only: true, doc: By default float32.}
  returns: tensor
  kind: composite
  examples: [{window_length: 8}]
  elsewhere:
    torch: {name: torch.blackman_window}
    onnx: {name: BlackmanWindow, args: {window_length: size, dtype: output_datatype}}

- name: hamming_window
  summary: Hamming's window, alpha - beta cos(t) for t from 0 to 2 pi.
  args:
    window_length: {type: int, min: 0}
    periodic: {type: bool, default: true, doc: Give the symmetric window of one more element without its last.}
    alpha: {type: float, default: 0.54}
    beta: {type: float, default: 0.46}
    dtype: {type: dtype, default: null, one_of: [floats], keyword_only: true, doc: By default float32.}
  returns: tensor
  kind: composite
  examples: [{window_length: 8}]
  elsewhere:
    torch: {name: torch.hamming_window}
    tensorflow: {name: tf.signal.hamming_window, extra: [alpha, beta]}
    onnx: {name: HammingWindow, args: {window_length: size, dtype: output_datatype}}

- name: hann_window
  summary: Hann's window, 0.5 - 0.5 cos(t) for t from 0 to 2 pi.
  args:
    window_length: {type: int, min: 0}
    periodic: {type: bool, default: true, doc: Give the symmetric window of one more element without its last.}
    dtype: {type: dtype, default: null, one_of: [floats], keyword_only: true, doc: By default float64.}
  returns: tensor
  kind: composite
  examples: [{window_length: 8}]
  elsewhere:
    torch: {name: torch.hann_window, differs: Without a dtype it gives float32.}
    tensorflow: {name: tf.signal.hann_window}
    onnx: {name: HannWindow, args: {window_length: size, dtype: output_datatype}}

- name: kaiser_window
  summary: Kaiser's window, i0(beta sqrt(1 - t^2)) / i0(beta) for t from -1 to 1.
  args:
    window_length: {type: int, min: 0}
    periodic: {type: bool, default: true, doc: Give the symmetric window of one more element without its last.}
    beta: {type: float, default: 12.0}
    dtype: {type: dtype, default: null, one_of: [floats], keyword_only: true, doc: By default float64.}
  returns: tensor
  kind: composite
  examples: [{window_length: 8}]
  elsewhere:
    torch: {name: torch.kaiser_window, differs: Without a dtype it gives float32.}
    tensorflow: {name: tf.signal.kaiser_window, extra: [periodic]}
