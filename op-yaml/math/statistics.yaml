- name: var
  summary: The sum of squared distances from the mean along axes, over the count less `ddof`.
  description: Bools and integers give float32.
  args: &spread
    input: tensor
    axis: &axes {type: axes, default: null, doc: All axes if none is given.}
    ddof: {type: scalar, default: 0, doc: An integer or a bool.}
    keepdims: &keep {type: bool, default: false, doc: Keep each reduced axis with size 1.}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.var, args: {axis: dim, ddof: correction, keepdims: keepdim}, defaults: {ddof: 1}}
    tensorflow: {name: tf.math.reduce_variance, args: {input: input_tensor}, extra: [ddof]}

- name: std
  summary: The square root of var.
  args: *spread
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.std, args: {axis: dim, ddof: correction, keepdims: keepdim}, defaults: {ddof: 1}}
    tensorflow: {name: tf.math.reduce_std, args: {input: input_tensor}, extra: [ddof]}

- name: var_mean
  summary: var, and the mean.
  args: *spread
  returns: {var: tensor, mean: tensor}
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.var_mean, args: {axis: dim, ddof: correction, keepdims: keepdim}, defaults: {ddof: 1}}
    tensorflow: {name: tf.nn.moments, args: {input: x, axis: axes}, extra: [ddof], lacks: [shift], order: [1, 0]}

- name: std_mean
  summary: std, and the mean.
  args: *spread
  returns: {std: tensor, mean: tensor}
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.std_mean, args: {axis: dim, ddof: correction, keepdims: keepdim}, defaults: {ddof: 1}}

- name: nansum
  summary: The sum along axes of the elements that are not NaN, in the input's dtype. Bools give int64.
  args:
    input: tensor
    axis: *axes
    keepdims: *keep
    dtype: {type: dtype, default: null, one_of: [numbers], keyword_only: true, doc: Cast the other elements to this first.}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nansum, args: {axis: dim, keepdims: keepdim}, differs: Integers give int64.}
    tensorflow: {name: tf.experimental.numpy.nansum, args: {input: a}}

- name: nanmean
  summary: The mean along axes of the elements that are not NaN.
  args:
    input: tensor
    axis: *axes
    keepdims: *keep
    dtype: {type: dtype, default: null, one_of: [floats, complex], keyword_only: true, doc: Cast the input to this first.}
  returns: tensor
  dtypes: [floats, complex]
  promote: floating
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nanmean, args: {axis: dim, keepdims: keepdim}}
    tensorflow: {name: tf.experimental.numpy.nanmean, args: {input: a}}

- name: median
  summary: The middle element along an axis, or the lower of two, and its int64 index. NaN wins.
  args: &middle {input: tensor, axis: {type: axis, default: -1}, keepdims: *keep}
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.median, args: {axis: dim, keepdims: keepdim}, defaults: {axis: null}}

- name: nanmedian
  summary: The median of the elements that are not NaN, and its int64 index.
  args: *middle
  returns: {values: tensor, indices: tensor}
  dtypes: [bool, reals]
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nanmedian, args: {axis: dim, keepdims: keepdim}, defaults: {axis: null}}

- name: histc
  summary: How many elements lie in each of some equal bins. The last bin includes its upper edge.
  description: The counts are int32 for integers, and otherwise float32 or float64.
  args:
    input: tensor
    bins: {type: int, min: 1, default: 100}
    min: {type: float, default: 0.0, doc: "If it equals `max`, the range is the input's own."}
    max: {type: float, default: 0.0}
  returns: tensor
  dtypes: [reals]
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.histc, differs: The counts have the input's dtype.}
    tensorflow:
      name: tf.histogram_fixed_width
      args: {input: values, bins: nbins}
      extra: [min, max]
      lacks: [value_range, dtype]

- name: bincount
  summary: How often each of 0, 1, 2... occurs in a vector, or the sum of the weights where it does.
  description: The result is float32, or float64 if the weights are.
  args:
    input: {type: tensor, one_of: [integers]}
    weights: {type: tensor, default: null, one_of: [bool, reals], promote: false}
    minlength: {type: int, min: 0, default: 0}
  returns: tensor
  data_dependent: true
  kind: composite
  examples: [{input: [3]}]
  elsewhere:
    torch: {name: torch.bincount, differs: &whole "Without weights, the counts are integers."}
    tensorflow: {name: tf.math.bincount, args: {input: arr}, lacks: [maxlength, axis, dtype, binary_output], differs: *whole}
