- name: choice_with_mask
  summary: The int32 coordinates of distinct true elements, drawn at random, and which of those rows are valid.
  description: There are `count` rows. If the true elements are fewer, the last rows are zeros and not valid.
  args:
    input_x: tensor
    count: {type: int, min: 1, default: 256}
    seed: {type: int, default: null}
  returns: {index: tensor, mask: tensor}
  dtypes: [bool]
  random: true
  kind: composite
  examples: [{input_x: [2, 3], count: 4}]

- name: random_categorical
  summary: For each row of a matrix, indices that are drawn with the probabilities of its softmax.
  args:
    logits: tensor
    num_sample: {type: int, min: 0}
    seed: &seed {type: int, min: 0, default: 0, doc: "With 0, the runtime's random state is used."}
    dtype: {type: dtype, default: int64, one_of: [int16, int32, int64]}
  returns: tensor
  dtypes: [floats]
  random: true
  kind: composite
  examples: [{logits: [2, 3], num_sample: 4}]
  elsewhere:
    tensorflow: {name: tf.random.categorical, args: {num_sample: num_samples}, defaults: {seed: null}}
    onnx: {name: Multinomial, args: {logits: input, num_sample: sample_size}, defaults: {dtype: int32}}

- name: uniform_candidate_sampler
  summary: Classes drawn uniformly below `range_max`, and how often each true and each drawn class is expected among them.
  description: The expected counts are float32, and all `num_sampled / range_max`.
  args:
    true_classes: &classes {type: tensor, doc: "[N, num_true], each from 0 to below `range_max`."}
    num_true: {type: int, min: 1}
    num_sampled: {type: int, min: 1}
    unique: {type: bool, doc: Draw no class twice.}
    range_max: {type: int, min: 1}
    seed: *seed
    remove_accidental_hits: {type: bool, default: false, doc: Draw no true class. The expected counts do not change.}
  returns: &candidates {sampled_candidates: tensor, true_expected_count: tensor, sampled_expected_count: tensor}
  dtypes: [int32, int64]
  random: true
  kind: composite
  examples: [{true_classes: [2, 1], num_true: 1, num_sampled: 3, unique: true, range_max: 9}]
  elsewhere:
    tensorflow:
      name: tf.random.uniform_candidate_sampler
      extra: [remove_accidental_hits]
      defaults: {seed: null}
      differs: With `unique`, its expected counts follow from the number of draws.

- name: log_uniform_candidate_sampler
  summary: Classes drawn with Zipf's law, and how often each true and each drawn class is expected among them.
  description: |
    Class c has the probability p = log((c + 2) / (c + 1)) / log(range_max + 1), and its float32 expected count is
    `num_sampled * p`. If repeats were rejected and there were n draws in all, it is 1 - (1 - p)^n.
  args:
    true_classes: *classes
    num_true: {type: int, min: 1, default: 1}
    num_sampled: {type: int, min: 1, default: 5}
    unique: {type: bool, default: true, doc: Draw no class twice.}
    range_max: {type: int, min: 1, default: 5}
    seed: *seed
  returns: *candidates
  dtypes: [int32, int64]
  random: true
  kind: composite
  examples: [{true_classes: [2, 1]}]
  elsewhere:
    tensorflow: {name: tf.random.log_uniform_candidate_sampler, defaults: {seed: null}}
