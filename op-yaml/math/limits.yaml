- name: clamp
  summary: Each element, brought between two bounds. Where they cross, the upper one wins.
  description: Floats keep their dtype. Integers are promoted with the bounds.
  args:
    input: tensor
    min: {type: operand, default: null}
    max: {type: operand, default: null}
  returns: tensor
  dtypes: [bool, reals]
  kind: formula
  formula:
    - when: is_none(min) and is_none(max)
      is: fail("at least one bound must be given")
    - when: >-
        is_floating(input) and (is_tensor(min) and is_floating(min) and dtype(min) != dtype(input)
        or is_tensor(max) and is_floating(max) and dtype(max) != dtype(input))
      promote: none
      is: clamp(input, min, max)
    - when: is_none(max)
      is: maximum(input, min)
    - when: is_none(min)
      is: minimum(input, max)
    - is: minimum(maximum(input, min), max)
  examples: [{input: [2, 3], min: 0, max: 1}]
  elsewhere:
    torch: {name: torch.clamp}
    tensorflow: {name: tf.clip_by_value, args: {input: t, min: clip_value_min, max: clip_value_max}}
    onnx: {name: Clip}

- name: clip
  summary: Another name for clamp.
  args: {input: tensor, min: {type: operand, default: null}, max: {type: operand, default: null}}
  returns: tensor
  kind: alias
  alias_of: clamp

- name: clip_by_value
  summary: clamp of a tensor, or of each tensor in a list.
  args:
    x: {type: tensors, or_one: true, promote: false}
    clip_value_min: {type: operand, default: null, promote: false}
    clip_value_max: {type: operand, default: null, promote: false}
  returns: one_or_many
  kind: composite
  examples: [{x: [[2, 3]], clip_value_min: 0, clip_value_max: 1}]
  elsewhere:
    torch: {name: torch.clamp, args: {x: input, clip_value_min: min, clip_value_max: max}, differs: It takes no list.}
    tensorflow: {name: tf.clip_by_value, args: {x: t}}
    onnx: {name: Clip, args: {x: input, clip_value_min: min, clip_value_max: max}}

- name: fmax
  summary: The larger of two operands, passing over a NaN.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [bool, reals]
  kind: formula
  formula: maximum(where(input == input, input, other), where(other == other, other, input))
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.fmax}

- name: nan_to_num
  summary: The elements, with numbers in place of NaN and the infinities.
  args:
    input: tensor
    nan: {type: float, default: null, doc: By default 0.}
    posinf: {type: float, default: null, doc: By default the dtype's largest number.}
    neginf: {type: float, default: null, doc: By default the dtype's lowest number.}
  returns: tensor
  status: experimental
  kind: formula
  formula:
    - when: is_complex(dtype)
      is: complex(nan_to_num(real(input), nan, posinf, neginf), nan_to_num(imag(input), nan, posinf, neginf))
    - when: not is_floating(dtype)
      is: input
    - when: is_none(nan) and is_none(posinf) and is_none(neginf)
      is: clamp(where(input == input, input, 0), -largest(input), largest(input))
    - is: >-
        where(input == inf, or_else(posinf, largest(input)),
        where(input == -inf, or_else(neginf, -largest(input)),
        where(input == input, input, or_else(nan, 0))))
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.nan_to_num}

- name: eps
  summary: A tensor like x, filled with the gap between 1 and the next number of its dtype.
  args: {x: tensor}
  returns: tensor
  dtypes: [floats]
  kind: formula
  formula: epsilon(x)
  examples: [{x: [2, 3]}]

- name: nextafter
  summary: The next number of the dtype after one operand, in the direction of another.
  args: {input: operand, other: operand}
  returns: tensor
  dtypes: [floats]
  kind: formula
  # For a half type, the step is one that the final rounding turns into exactly one place.
  formula:
    - when: dtype in ["float16", "bfloat16"]
      is: >-
        where(input == other or isnan(other), other, copysign(
        where(isinf(input), largest(input), input + copysign(
        maximum(0.625 * epsilon(input) * abs(input), smallest(input)), other - input)),
        where(input == 0, other, input)))
    - is: nextafter(input, other)
  examples: [{input: [2, 3], other: [2, 3]}]
  elsewhere:
    torch: {name: torch.nextafter}
    tensorflow: {name: tf.math.nextafter, args: {input: x1, other: x2}}
