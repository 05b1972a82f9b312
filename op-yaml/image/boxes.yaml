# An upright box is a row [x0, y0, x1, y1] that includes its last pixels, so its width is x1 - x0 + 1.
- name: iou
  summary: The overlap of each true box with each anchor, as a matrix with a row for each true box.
  description: A box is [x0, y0, x1, y1], and its width is x1 - x0 + 1. Boxes that do not meet give 0.
  args:
    anchor_boxes: tensor
    gt_boxes: tensor
    mode: {type: enum, name: OverlapMode, choices: [iou, iof], default: iou, doc: "As a share of the union, or of the true box."}
  returns: tensor
  dtypes: [floats]
  promote: common
  kind: composite
  examples: [{anchor_boxes: [3, 4], gt_boxes: [2, 4]}]

- name: bounding_box_encode
  summary: The deltas that lead from each anchor to its true box.
  description: |
    A box is [x0, y0, x1, y1], and its width is x1 - x0 + 1. The deltas are the shift of the centre in
    units of the anchor's width and height, and the logarithms of the ratios of the widths and heights.
  args:
    anchor_box: tensor
    groundtruth_box: tensor
    means: &means {type: any, default: [0.0, 0.0, 0.0, 0.0], doc: What encoding takes from each of the four deltas.}
    stds: &stds {type: any, default: [1.0, 1.0, 1.0, 1.0], doc: What it then divides them by.}
  returns: tensor
  dtypes: [floats]
  promote: common
  kind: composite
  examples: [{anchor_box: [3, 4], groundtruth_box: [3, 4]}]

- name: bounding_box_decode
  summary: The boxes that the deltas of `bounding_box_encode` lead to, clamped to an image.
  args:
    anchor_box: tensor
    deltas: tensor
    max_shape: {type: ints, length: 2, min: 0, doc: The largest y and the largest x.}
    means: *means
    stds: *stds
    wh_ratio_clip: {type: float, default: 0.016, doc: "A side changes by no more than this factor, or its inverse."}
  returns: tensor
  dtypes: [floats]
  promote: common
  kind: composite
  examples: [{anchor_box: [3, 4], deltas: [3, 4], max_shape: [8, 8]}]

- name: check_valid
  summary: Whether each box [x0, y0, x1, y1] lies within a scaled image.
  args:
    bboxes: tensor
    img_metas: {type: tensor, doc: "[height, width, ratio]. The last pixel is at width × ratio - 1, height × ratio - 1."}
  returns: tensor
  dtypes: [reals]
  promote: common
  kind: composite
  examples: [{bboxes: [2, 4], img_metas: [3]}]

- name: rotated_iou
  summary: The overlap of rotated rectangles, of shapes [batch, n, 5] and [batch, k, 5], as [batch, n, k].
  description: |
    A rectangle is its centre's x and y, its width, its height and an angle in degrees, which turns the
    x axis toward the y axis. Rectangles that do not meet, or have no area, give 0. The area is an integral
    along the edges, which classifies no vertex and no crossing. So it is the same at any threshold.
  args:
    boxes: tensor
    query_boxes: tensor
    trans: {type: bool, default: false, doc: "The first four numbers are x0, y0, x1 and y1 before the turn."}
    mode: {type: int, min: 0, default: 0, doc: "0 is a share of the union, and 1 of the query's area."}
    is_cross: {type: bool, default: true, doc: "If not, each box meets only its own query, and the result is [batch, n]."}
    v_threshold: {type: float, default: 0.0, doc: The rounding error to allow for in placing a vertex.}
    e_threshold: {type: float, default: 0.0, doc: The same for a crossing of edges.}
  returns: tensor
  dtypes: [floats]
  promote: common
  status: experimental
  kind: composite
  examples: [{boxes: [1, 3, 5], query_boxes: [1, 2, 5]}]
