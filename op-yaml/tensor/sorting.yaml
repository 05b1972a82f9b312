- name: sort
  summary: The elements in order along an axis, and their int32 indices.
  description: Equal elements keep their order. NaN counts as the largest.
  args:
    input_x: tensor
    axis: {type: axis, default: -1}
    descending: {type: bool, default: false}
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  kind: composite
  examples: [{input_x: [2, 3]}]
  elsewhere:
    torch: {name: torch.sort, args: {input_x: input, axis: dim}}
    tensorflow: {name: tf.sort, args: {input_x: values}, extra: [descending], lacks: [direction], differs: It gives no indices.}

- name: argsort
  summary: The int32 indices that sort gives.
  args:
    input: tensor
    axis: {type: axis, default: -1}
    descending: {type: bool, default: false}
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.argsort, args: {axis: dim}, lacks: [stable], differs: &wide Indices are int64 there.}
    tensorflow: {name: tf.argsort, args: {input: values}, extra: [descending], lacks: [direction, stable]}

- name: msort
  summary: The elements in order along axis 0.
  args: {input: tensor}
  returns: tensor
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.msort}

- name: topk
  summary: The k largest or smallest elements along an axis, from the most extreme on, and their int32 indices.
  description: Of equal elements, the first comes first. NaN counts as the largest.
  args:
    input: tensor
    k: {type: int, min: 0}
    dim: {type: axis, default: null, doc: The last if none is given.}
    largest: {type: bool, default: true}
    sorted: {type: bool, default: true, doc: "False allows any order, of which this is one."}
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3], k: 2}]
  elsewhere:
    torch: {name: torch.topk, differs: *wide}
    tensorflow: {name: tf.math.top_k, extra: [dim, largest], lacks: [index_type]}
    onnx: {name: TopK, args: {input: X, k: K, dim: axis}, differs: *wide}

- name: intopk
  summary: For each row, whether fewer than k of its elements exceed the one at its target.
  args:
    x1: tensor
    x2: {type: tensor, one_of: [int32, int64], promote: false, doc: "The targets. One that is out of range, or names what is not finite, gives false."}
    k: {type: int, min: 0}
  returns: tensor
  dtypes: [reals]
  kind: composite
  examples: [{x1: [2, 3], x2: [2], k: 1}]
  elsewhere:
    tensorflow: {name: tf.math.in_top_k, args: {x1: predictions, x2: targets}}

- name: searchsorted
  summary: For each value, the first place in a sorted vector where it could be inserted.
  args:
    sorted_sequence: {type: tensor, doc: "The vectors lie along its last axis. With other axes, the values have those too."}
    values: operand
    out_int32: {type: bool, default: false, keyword_only: true, doc: Otherwise the places are int64.}
    right: {type: bool, default: false, keyword_only: true, doc: Give the last such place.}
    side: {type: enum, name: Side, choices: [left, right], default: null, keyword_only: true, doc: Another way to say that.}
    sorter: {type: tensor, default: null, one_of: [int32, int64], promote: false, keyword_only: true, doc: The indices that sort the vectors.}
  returns: tensor
  dtypes: [reals]
  promote: exact
  kind: composite
  examples: [{sorted_sequence: [1], values: [2, 3]}]
  elsewhere:
    torch: {name: torch.searchsorted, args: {values: input}}
    tensorflow: {name: tf.searchsorted, extra: [out_int32, right, sorter], lacks: [out_type]}

- name: bucketize
  summary: For each element, the int32 count of the boundaries that are below it.
  args:
    input: tensor
    boundaries: {type: any, doc: A list of numbers in ascending order.}
    right: {type: bool, default: false, keyword_only: true, doc: Count the equal ones too.}
  returns: tensor
  dtypes: [reals]
  kind: composite
  examples: [{input: [2, 3], boundaries: [0, 1]}]
  elsewhere:
    torch: {name: torch.bucketize, lacks: [out_int32], differs: "Its boundaries are a tensor, and it gives int64."}
    tensorflow: {name: tf.raw_ops.Bucketize, extra: [right], differs: It counts the equal ones.}
