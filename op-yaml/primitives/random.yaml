# Each draws from Philox4x32-10, whose key is the seed. The counter's first two words are a position,
# the third counts the attempts of a draw that may be rejected, and the fourth is the stream.
- name: random_uniform
  summary: Numbers from 0 to below 1, which are multiples of 2^-24 in float32 and of 2^-53 in float64.
  args:
    shape: {type: shape, min: 0}
    dtype: {type: dtype, default: float32, one_of: [float32, float64]}
    seed: &seed {type: int, default: null, doc: "If none is given, the context's random state is used, and moves on."}
    stream: &stream {type: int, min: 0, default: 0, doc: One seed has 2^32 independent streams.}
  returns: tensor
  random: true
  catalog: false
  kind: primitive
  examples: [{shape: [2, 3], seed: 1}]

- name: random_integers
  summary: uint64 numbers from 0 to a highest one, each as likely as any other.
  args:
    shape: {type: shape, min: 0}
    highest: scalar
    seed: *seed
    stream: *stream
  returns: tensor
  random: true
  catalog: false
  kind: primitive
  examples: [{shape: [2, 3], highest: 9, seed: 1}]

- name: random_draw
  summary: For each parameter, a draw from the gamma distribution of that shape or Poisson's of that rate.
  description: A parameter that is negative or NaN gives NaN.
  args:
    parameters: tensor
    distribution: {type: enum, name: Distribution, choices: [gamma, poisson]}
    seed: *seed
    stream: *stream
  returns: tensor
  dtypes: [float32, float64]
  random: true
  catalog: false
  kind: primitive
  examples: [{parameters: [2, 3], distribution: gamma, seed: 1}]

- name: random_bits
  summary: uint8 bytes of random bits, and the int64 seed and offset that give them again.
  description: Counted from the lowest, bit i is 1 if float32 element i of `random_uniform` is below the chance.
  args:
    shape: {type: shape, min: 0}
    chance: float
    seed: *seed
    offset: {type: int, default: 0, doc: "With a seed, the position of the first counter."}
  returns: {bits: tensor, seed: tensor, offset: tensor}
  random: true
  catalog: false
  kind: primitive
  examples: [{shape: [2, 3], chance: 0.5, seed: 1}]
