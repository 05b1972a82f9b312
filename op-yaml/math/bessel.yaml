- name: bessel_i0
  summary: The modified Bessel function of the first kind and order 0.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  # The whole exponential would overflow before the result does.
  formula: bessel_i0e(clamp(x, -1000, 1000)) * exp(0.5 * abs(x)) * exp(0.5 * abs(x))
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.i0, args: {x: input}}
    tensorflow: {name: tf.math.special.bessel_i0}

- name: bessel_i0e
  summary: bessel_i0 times exp(-|x|).
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: bessel_i0e(x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.i0e, args: {x: input}}
    tensorflow: {name: tf.math.special.bessel_i0e}

- name: bessel_i1
  summary: The modified Bessel function of the first kind and order 1.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: bessel_i1e(clamp(x, -1000, 1000)) * exp(0.5 * abs(x)) * exp(0.5 * abs(x))
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.i1, args: {x: input}}
    tensorflow: {name: tf.math.special.bessel_i1}

- name: bessel_i1e
  summary: bessel_i1 times exp(-|x|).
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: bessel_i1e(x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.i1e, args: {x: input}}
    tensorflow: {name: tf.math.special.bessel_i1e}

- name: i0
  summary: The same as bessel_i0.
  args: {input: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: bessel_i0(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.i0}
    tensorflow: {name: tf.math.bessel_i0, args: {input: x}}

- name: bessel_j0
  summary: The Bessel function of the first kind and order 0.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: bessel_j0(x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.bessel_j0, args: {x: input}}
    tensorflow: {name: tf.math.special.bessel_j0}

- name: bessel_j1
  summary: The Bessel function of the first kind and order 1.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: bessel_j1(x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.bessel_j1, args: {x: input}}
    tensorflow: {name: tf.math.special.bessel_j1}

- name: bessel_k0
  summary: The modified Bessel function of the second kind and order 0.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: bessel_k0e(x) * exp(-x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.modified_bessel_k0, args: {x: input}}
    tensorflow: {name: tf.math.special.bessel_k0}

- name: bessel_k0e
  summary: bessel_k0 times exp(x).
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: bessel_k0e(x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.scaled_modified_bessel_k0}
    tensorflow: {name: tf.math.special.bessel_k0e}

- name: bessel_k1
  summary: The modified Bessel function of the second kind and order 1.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: bessel_k1e(x) * exp(-x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.modified_bessel_k1, args: {x: input}}
    tensorflow: {name: tf.math.special.bessel_k1}

- name: bessel_k1e
  summary: bessel_k1 times exp(x).
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: bessel_k1e(x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.scaled_modified_bessel_k1}
    tensorflow: {name: tf.math.special.bessel_k1e}

- name: bessel_y0
  summary: The Bessel function of the second kind and order 0.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: bessel_y0(x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.bessel_y0, args: {x: input}}
    tensorflow: {name: tf.math.special.bessel_y0}

- name: bessel_y1
  summary: The Bessel function of the second kind and order 1.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: bessel_y1(x)
  examples: [{x: [2, 3]}]
  elsewhere:
    torch: {name: torch.special.bessel_y1, args: {x: input}}
    tensorflow: {name: tf.math.special.bessel_y1}
