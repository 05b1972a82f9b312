- name: real
  summary: The real part of each element.
  args: {input: tensor}
  returns: tensor
  kind: formula
  formula: real(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.real, differs: It gives a view.}
    tensorflow: {name: tf.math.real}

- name: imag
  summary: The imaginary part of each element, which is zero for a real number.
  args: {input: tensor}
  returns: tensor
  kind: formula
  formula: imag(input)
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.imag, differs: "It gives a view, and refuses real numbers."}
    tensorflow: {name: tf.math.imag}

- name: complex
  summary: Complex numbers from their parts.
  args: {real: operand, imag: operand}
  returns: tensor
  dtypes: [floats]
  promote: floating
  catalog: false
  kind: formula
  formula: complex(real, imag)
  examples: [{real: [2, 3], imag: [2, 3]}]
  elsewhere:
    torch: {name: torch.complex}
    tensorflow: {name: tf.dtypes.complex}

- name: conj
  summary: The complex conjugate of each element.
  args: {input: tensor}
  returns: tensor
  kind: formula
  formula:
    - when: is_complex(dtype)
      is: complex(real(input), -imag(input))
    - is: input
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.conj_physical}
    tensorflow: {name: tf.math.conj, args: {input: x}}

- name: angle
  summary: The angle of each element in the complex plane, from -pi to pi.
  args: {input: tensor}
  returns: tensor
  promote: floating
  kind: formula
  formula:
    - when: is_complex(dtype)
      is: atan2(imag(input), real(input))
    - is: where(input < 0, pi, where(input == input, 0, input))
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.angle}
    tensorflow: {name: tf.math.angle}

- name: polar
  summary: Complex numbers from their magnitudes and angles.
  args: {abs: operand, angle: operand}
  returns: tensor
  dtypes: [floats]
  promote: floating
  kind: formula
  formula: complex(abs * cos(angle), abs * sin(angle))
  examples: [{abs: [2, 3], angle: [2, 3]}]
  elsewhere:
    torch: {name: torch.polar}

- name: isreal
  summary: Whether each element's imaginary part is zero.
  args: {input: tensor}
  returns: tensor
  kind: formula
  formula: imag(input) == 0
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.isreal}
    tensorflow: {name: tf.experimental.numpy.isreal, args: {input: x}}
