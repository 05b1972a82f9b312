- name: rand
  summary: Uniform numbers from 0 to below 1.
  args: &sized
    size: {type: shape, min: 0, variadic: true}
    dtype: {type: dtype, default: null, one_of: [floats, complex], keyword_only: true, doc: float32 if none is given.}
    seed: {type: int, min: 0, default: null, keyword_only: true, doc: &seeding "One seed always gives the same numbers. Without one, the runtime's random state moves on."}
  returns: tensor
  random: true
  kind: composite
  examples: [{size: [2, 3]}]
  elsewhere:
    torch: {name: torch.rand, extra: [seed], lacks: [generator]}
    tensorflow: {name: tf.random.uniform, args: {size: shape}, lacks: [minval, maxval]}
    onnx: {name: RandomUniform, args: {size: shape}, lacks: [low, high]}

- name: randn
  summary: Normal numbers with mean 0 and variance 1.
  args: *sized
  returns: tensor
  random: true
  kind: composite
  examples: [{size: [2, 3]}]
  elsewhere:
    torch: {name: torch.randn, extra: [seed], lacks: [generator]}
    tensorflow: {name: tf.random.normal, args: {size: shape}, lacks: [mean, stddev]}
    onnx: {name: RandomNormal, args: {size: shape}, lacks: [mean, scale]}

- name: rand_like
  summary: rand, in the input's shape.
  args: &alike
    input: tensor
    seed: &seed {type: int, min: 0, default: null, doc: *seeding}
    dtype: {type: dtype, default: null, one_of: [floats, complex], keyword_only: true, doc: The input's if none is given.}
  returns: tensor
  random: true
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.rand_like, extra: [seed]}
    onnx: {name: RandomUniformLike, lacks: [low, high]}

- name: randn_like
  summary: randn, in the input's shape.
  args: *alike
  returns: tensor
  random: true
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.randn_like, extra: [seed]}
    onnx: {name: RandomNormalLike, lacks: [mean, scale]}

- name: randint
  summary: Uniform integers from `low` to below `high`.
  args:
    low: int
    high: int
    size: &shape {type: shape, min: 0}
    seed: *seed
    dtype: {type: dtype, default: null, one_of: [bool, reals], keyword_only: true, doc: int64 if none is given.}
  returns: tensor
  random: true
  kind: composite
  examples: [{low: 0, high: 2, size: [2, 3]}]
  elsewhere:
    torch: {name: torch.randint, extra: [seed], lacks: [generator]}
    tensorflow: {name: tf.random.uniform, args: {low: minval, high: maxval, size: shape}}

- name: randint_like
  summary: randint, in the input's shape.
  args:
    input: tensor
    low: int
    high: int
    seed: *seed
    dtype: {type: dtype, default: null, one_of: [bool, reals], keyword_only: true, doc: The input's if none is given.}
  returns: tensor
  random: true
  kind: composite
  examples: [{input: [2, 3], low: 0, high: 2}]
  elsewhere:
    torch: {name: torch.randint_like, extra: [seed]}

- name: uniform
  summary: Uniform numbers from `minval` to below `maxval`, which broadcast with the shape.
  args:
    shape: *shape
    minval: &parameter {type: operand, one_of: [bool, reals], promote: false}
    maxval: *parameter
    seed: *seed
    dtype: {type: dtype, default: float32, one_of: [int32, floats]}
  returns: tensor
  random: true
  kind: composite
  examples: [{shape: [2, 3], minval: 0, maxval: 4}]
  elsewhere:
    tensorflow: {name: tf.random.uniform}
    onnx: {name: RandomUniform, args: {minval: low, maxval: high}}

- name: standard_normal
  summary: randn in float32.
  args: &plain {shape: *shape, seed: *seed}
  returns: tensor
  random: true
  kind: composite
  examples: &example [{shape: [2, 3]}]
  elsewhere:
    torch: {name: torch.randn, args: {shape: size}, extra: [seed]}
    tensorflow: {name: tf.random.normal, lacks: [mean, stddev, dtype]}

- name: normal
  summary: Normal numbers, whose mean and standard deviation broadcast with the shape.
  description: &single The result is float32, unless a parameter is a float64 tensor.
  args: {shape: *shape, mean: *parameter, stddev: *parameter, seed: *seed}
  returns: tensor
  random: true
  kind: composite
  examples: [{shape: [2, 3], mean: 0, stddev: 1}]
  elsewhere:
    torch: {name: torch.normal, args: {shape: size, stddev: std}, extra: [seed]}
    tensorflow: {name: tf.random.normal, lacks: [dtype]}
    onnx: {name: RandomNormal, args: {stddev: scale}, lacks: [dtype]}

- name: standard_laplace
  summary: float32 numbers of density exp(-|x|) / 2.
  args: *plain
  returns: tensor
  random: true
  kind: composite
  examples: *example

- name: laplace
  summary: standard_laplace times a scale, plus a mean. The two broadcast with the shape.
  description: *single
  args: {shape: *shape, mean: *parameter, lambda_param: *parameter, seed: *seed}
  returns: tensor
  random: true
  kind: composite
  examples: [{shape: [2, 3], mean: 0, lambda_param: 1}]

- name: gamma
  summary: Numbers of the gamma distribution with mean `alpha / beta`. The two broadcast with the shape.
  description: *single
  args: {shape: *shape, alpha: *parameter, beta: *parameter, seed: *seed}
  returns: tensor
  random: true
  kind: composite
  examples: [{shape: [2, 3], alpha: 1, beta: 1}]
  elsewhere:
    tensorflow: {name: tf.random.gamma, lacks: [dtype], differs: Its shape comes before that of the parameters.}

- name: random_gamma
  summary: For each place in a shape, a draw for each of the gamma distributions with mean `alpha`.
  args: {shape: *shape, alpha: tensor, seed: *seed}
  returns: tensor
  dtypes: [floats]
  promote: floating
  random: true
  kind: composite
  examples: [{shape: [2], alpha: [3]}]
  elsewhere:
    tensorflow: {name: tf.random.gamma, lacks: [beta, dtype]}

- name: random_poisson
  summary: For each place in a shape, a draw for each of the Poisson distributions with mean `rate`.
  args:
    shape: *shape
    rate: tensor
    seed: *seed
    dtype: {type: dtype, default: float32, one_of: [reals]}
  returns: tensor
  dtypes: [reals]
  random: true
  kind: composite
  examples: [{shape: [2], rate: [3]}]
  elsewhere:
    tensorflow: {name: tf.random.poisson, args: {rate: lam}}

- name: bernoulli
  summary: Ones with probability `p`, and otherwise zeros, in the input's shape and dtype.
  args:
    input: tensor
    p: {type: operand, default: 0.5, one_of: [bool, reals], promote: false}
    seed: *seed
  returns: tensor
  random: true
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.bernoulli, extra: [seed], differs: "Without p, its input holds the probabilities."}
    onnx: {name: Bernoulli, extra: [p], lacks: [dtype], differs: Its input holds the probabilities.}

- name: multinomial
  summary: int32 indices along the last axis of a vector or a matrix, drawn in proportion to its elements.
  args:
    input: tensor
    num_samples: &count {type: int, min: 0}
    replacement: {type: bool, default: true, doc: Whether an index may come again.}
    seed: *seed
  returns: tensor
  dtypes: [bool, reals]
  random: true
  kind: composite
  examples: [{input: [2, 3], num_samples: 2}]
  elsewhere:
    torch: {name: torch.multinomial, extra: [seed], defaults: {replacement: false}, differs: Indices are int64 there.}
    tensorflow:
      name: tf.random.categorical
      args: {input: logits}
      extra: [replacement]
      lacks: [dtype]
      differs: It takes logarithms.
    onnx:
      name: Multinomial
      args: {num_samples: sample_size}
      extra: [replacement]
      lacks: [dtype]
      differs: It takes logarithms.

- name: multinomial_with_replacement
  summary: multinomial with int64 indices, and by default without replacement.
  args:
    x: tensor
    seed: {type: int, min: -1, doc: &stateful "With -1, the runtime's random state is used."}
    offset: {type: int, min: 0, doc: &streams Each offset gives other numbers.}
    numsamples: *count
    replacement: {type: bool, default: false}
  returns: tensor
  dtypes: [bool, reals]
  random: true
  kind: composite
  examples: [{x: [2, 3], seed: 1, offset: 0, numsamples: 2}]
  elsewhere:
    torch: {name: torch.multinomial, args: {x: input, numsamples: num_samples}, extra: [seed, offset]}

- name: randperm
  summary: The integers from 0 to below n, in random order.
  args:
    n: *count
    seed: {type: int, min: -1, default: 0, doc: *stateful}
    offset: {type: int, min: 0, default: 0, doc: *streams}
    dtype: {type: dtype, default: int64, one_of: [reals]}
  returns: tensor
  status: experimental
  random: true
  kind: composite
  examples: [{n: 4}]
  elsewhere:
    torch: {name: torch.randperm, extra: [seed, offset], differs: Each call gives another order.}

- name: shuffle
  summary: The rows in random order.
  args: {x: tensor, seed: *seed}
  returns: tensor
  random: true
  kind: composite
  examples: [{x: [2, 3]}]
  elsewhere:
    tensorflow: {name: tf.random.shuffle, args: {x: value}}
