# Window i of n along an axis of size s runs from floor(i * s / n) to before ceil((i + 1) * s / n).
- name: adaptive_avg_pool1d
  summary: The means of a given number of windows that cover each sequence.
  args:
    input: {type: tensor, doc: "[channels, length], or a batch of those."}
    output_size: &size {type: any, doc: "One size, or one for each axis. None keeps the input's."}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input: [1, 2, 5], output_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.adaptive_avg_pool1d}

- name: adaptive_avg_pool2d
  summary: The means of a given number of windows that cover each image.
  args:
    input: {type: tensor, doc: "[channels, height, width], or a batch of those."}
    output_size: *size
  returns: tensor
  dtypes: [floats]
  status: experimental
  kind: composite
  examples: [{input: [1, 2, 5, 5], output_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.adaptive_avg_pool2d}

- name: adaptive_avg_pool3d
  summary: The means of a given number of windows that cover each volume.
  args:
    input: {type: tensor, doc: "[channels, depth, height, width], or a batch of those."}
    output_size: *size
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input: [1, 2, 5, 5, 5], output_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.adaptive_avg_pool3d}

- name: adaptive_max_pool1d
  summary: The maxima of a given number of windows that cover each sequence.
  args:
    input: {type: tensor, doc: "[channels, length], or a batch of those."}
    output_size: *size
  returns: tensor
  dtypes: [reals]
  kind: composite
  examples: [{input: [1, 2, 5], output_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.adaptive_max_pool1d, lacks: [return_indices]}

- name: adaptive_max_pool2d
  summary: The maxima of a given number of windows that cover each image.
  args:
    input: {type: tensor, doc: "[channels, height, width], or a batch of those."}
    output_size: *size
    return_indices: &indices {type: bool, default: false, doc: Also give each maximum's index within its channel.}
  returns: {output: tensor, indices: {when: return_indices}}
  dtypes: [reals]
  kind: composite
  examples: [{input: [1, 2, 5, 5], output_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.adaptive_max_pool2d}

- name: fractional_max_pool3d
  summary: The maxima of a given number of windows of each volume, which start at pseudo-random steps.
  args:
    input: {type: tensor, doc: "[channels, depth, height, width], or a batch of those."}
    kernel_size: {type: ints, length: 3, min: 1}
    output_size: {type: any, default: null, doc: "One size, or one for each axis."}
    output_ratio: {type: any, default: null, doc: "Without a size, the same as shares of the input's."}
    return_indices: *indices
    _random_samples:
      type: tensor
      default: null
      one_of: [floats]
      promote: false
      doc: "[batch, channels, 3], from 0 to below 1. They decide the steps, and are drawn if none are given."
  returns: {output: tensor, indices: {when: return_indices}}
  dtypes: [reals]
  random: true
  status: experimental
  kind: composite
  examples: [{input: [1, 2, 4, 4, 4], kernel_size: 2, output_size: 2}]
  elsewhere:
    torch: {name: torch.nn.functional.fractional_max_pool3d}
