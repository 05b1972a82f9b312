- name: interpolate
  summary: The input, of shape [batch, channels, ...], resized along its 1 to 3 spatial axes.
  description: |
    `nearest` takes the element under each new one's start, and `nearest-exact` that under its centre.
    They take any dtype, and the other modes take floats. `area` is the mean of the elements that a new
    one touches. `linear`, `bilinear` and `trilinear` are for 1, 2 and 3 axes, and `bicubic` is for 2.
    With `align_corners`, the cubic has a = -0.75 and repeats the border. Without, it has a = -0.5 and
    its weights within the input are scaled to a sum of 1. `linear` to a size of 1 takes the first element.
  args: &interpolate
    input: tensor
    size: {type: ints, length: spatial, min: 1, default: null}
    scale_factor: {type: any, default: null, doc: "In place of `size`: a number, or one for each axis. Sizes are rounded down."}
    mode:
      type: enum
      name: InterpolationMode
      choices: [nearest, nearest-exact, area, linear, bilinear, trilinear, bicubic]
      default: nearest
    align_corners: {type: bool, default: null, doc: "Match the centres of the corner elements, and not their outer edges."}
    recompute_scale_factor: {type: bool, default: null, doc: "Place the samples by the rounded sizes, and not by `scale_factor`."}
  returns: tensor
  kind: composite
  examples: [{input: [1, 2, 3, 4], size: [5, 6], mode: bilinear}]
  elsewhere:
    torch:
      name: torch.nn.functional.interpolate
      lacks: [antialias]
      differs: Its cubic always has a = -0.75 and repeats the border, and `linear` to a size of 1 takes the centre.

- name: upsample
  summary: Another name for interpolate.
  args: *interpolate
  returns: tensor
  kind: alias
  alias_of: interpolate

- name: grid_sample
  summary: The input, of shape [batch, channels, ...] with 2 or 3 spatial axes, sampled at the points of a grid.
  description: |
    The grid is [batch, ..., 2 or 3]. A point's coordinates start with that of the input's last axis, and
    run from -1 to 1 across the input. `nearest` rounds a half away from zero. A coordinate of NaN gives NaN.
  args:
    input: tensor
    grid: {type: tensor, one_of: [floats], promote: false}
    mode: {type: enum, name: GridSampleMode, choices: [bilinear, nearest], default: bilinear}
    padding_mode: {type: enum, name: GridPaddingMode, choices: [zeros, border, reflection], default: zeros}
    align_corners: &corners {type: bool, default: false, doc: "-1 and 1 are the centres of the corner elements, and not their outer edges."}
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{input: [1, 2, 3, 4], grid: [1, 5, 6, 2]}]
  elsewhere:
    torch:
      name: torch.nn.functional.grid_sample
      defaults: {align_corners: null}
      differs: Its `nearest` rounds a half to even, and it also has `bicubic`.
    onnx:
      name: GridSample
      args: {input: X}
      defaults: {mode: linear}
      differs: Its `nearest` rounds a half to even, and it also has `cubic`.

- name: affine_grid
  summary: The grid for `grid_sample` that applies each affine matrix of a batch.
  args:
    theta: {type: tensor, doc: "[batch, 2, 3] for images, or [batch, 3, 4] for volumes."}
    size: {type: shape, min: 0, doc: "The shape that sampling will give, with its batch and channels."}
    align_corners: *corners
  returns: tensor
  dtypes: [floats]
  kind: composite
  examples: [{theta: [1, 2, 3], size: [1, 1, 4, 5]}]
  elsewhere:
    torch: {name: torch.nn.functional.affine_grid, defaults: {align_corners: null}}
    onnx: {name: AffineGrid}

- name: crop_and_resize
  summary: Boxes cut from images of shape [batch, height, width, channels], each resized to one size, in float32.
  description: |
    With `bilinear` and `nearest`, 0 and 1 are the centres of the first and last pixels, and a box whose
    corners are swapped is mirrored. `bilinear_v2` rounds the corners toward zero to whole pixels, with 1
    at the image's far edge, and resizes those pixels. It repeats the border, and never extrapolates.
  args:
    image: tensor
    boxes: {type: tensor, one_of: [floats], promote: false, doc: "A row [y1, x1, y2, x2] for each box."}
    box_indices: {type: tensor, one_of: [int32, int64], promote: false, doc: The image of each box.}
    crop_size: {type: ints, length: 2, min: 1}
    method: {type: enum, name: CropMethod, choices: [bilinear, nearest, bilinear_v2], default: bilinear}
    extrapolation_value: {type: float, default: 0.0, doc: What a sample outside the image gives.}
  returns: tensor
  dtypes: [reals]
  kind: composite
  examples: [{image: [2, 4, 5, 3], boxes: [3, 4], box_indices: [3], crop_size: [2, 2]}]
  elsewhere:
    tensorflow: {name: tf.image.crop_and_resize, differs: It has no `bilinear_v2`.}

- name: rotary_position_embedding
  summary: Pairs of elements of the last axis, each turned by the angle whose cosine and sine are given.
  description: A pair (a, b) becomes (a cos - b sin, b cos + a sin), where each element has its own cosine and sine.
  args:
    x: tensor
    cos: {type: tensor, doc: "It broadcasts to x, as `sin` does."}
    sin: tensor
    mode: {type: int, min: 0, default: 0, doc: "0 pairs the first half with the second, and 1 pairs neighbours."}
  returns: tensor
  dtypes: [floats]
  promote: common
  status: experimental
  kind: composite
  examples: [{x: [2, 3, 2, 4], cos: [1, 3, 1, 4], sin: [1, 3, 1, 4]}]
