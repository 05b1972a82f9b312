- name: onnx_recurrent
  summary: One direction of a recurrent layer over [steps, batch, features]. Each step becomes nodes of its own.
  args:
    input: tensor
    weight: {type: tensor, doc: "[gates * hidden, features], with the gates in ONNX's order."}
    recurrence: tensor
    cell: {type: enum, name: OnnxCell, choices: [rnn, gru, lstm]}
    activations: {type: any, doc: "Names among Relu, Sigmoid and Tanh: one, two or three, as the cell needs."}
    bias: {type: tensor, default: null}
    lengths: {type: tensor, default: null, one_of: [int32, int64], promote: false}
    hidden: {type: tensor, default: null}
    memory: {type: tensor, default: null}
    peepholes: {type: tensor, default: null}
    backward: {type: bool, default: false}
    clip: {type: float, default: null}
    variant: {type: bool, default: false, doc: "A GRU's linear_before_reset, or an LSTM's input_forget."}
  returns: {outputs: tensor, last_hidden: tensor, last_memory: tensor}
  dtypes: [floats]
  promote: common
  catalog: false
  kind: composite
  examples: [{input: [2, 1, 3], weight: [4, 3], recurrence: [4, 4], cell: rnn, activations: [Tanh]}]
  elsewhere:
    onnx:
      name: LSTM
      args: {input: X, weight: W, recurrence: R, bias: B, lengths: sequence_lens, hidden: initial_h, memory: initial_c, peepholes: P, variant: input_forget}
      extra: [cell, backward]
      lacks: [activation_alpha, activation_beta, direction, hidden_size, layout]
