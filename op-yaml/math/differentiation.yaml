- name: jet
  summary: A function's results and their derivatives along a curve, given those of its inputs.
  description: Integers become float32. Where the function has a kink, the derivatives are those from the right.
  args:
    fn: &fn {type: graph, doc: "In Python, any function of tensors. It is traced once in each call."}
    primals: &primals {type: tensors, or_one: true, doc: The inputs.}
    series:
      type: tensors
      or_one: true
      doc: For each input, its derivatives from the first up, along a new first axis. A lone first one needs no such axis.
  returns: &results {out_primals: one_or_many, out_series: one_or_many}
  dtypes: [numbers]
  kind: host
  rule: taylor
  examples: [{fn: sin, primals: [[2]], series: [[3, 2]]}]

- name: derivative
  summary: A function's results, and their derivative of one order as all its inputs rise at rate 1.
  description: This is the last derivative that `jet` gives for the series 1, 0, 0 and so on.
  args:
    fn: *fn
    primals: *primals
    order: {type: int, min: 1}
  returns: *results
  dtypes: [numbers]
  kind: host
  rule: taylor
  examples: [{fn: sin, primals: [[2]], order: 2}]

- name: stop_gradient
  summary: The same elements, which `jet` and `derivative` take for a constant.
  description: Python also takes lists, tuples and dicts of tensors, and gives anything else back as it is.
  args: {value: tensor}
  returns: tensor
  dtypes: [all]
  kind: composite
  examples: [{value: [2, 3]}]
  elsewhere:
    torch: {name: torch.Tensor.detach}
    tensorflow: {name: tf.stop_gradient, args: {value: input}}
