- name: tril
  summary: Matrices with zeros above a diagonal.
  args: &triangle
    input: tensor
    diagonal: &offset {type: int, default: 0, doc: Above the main diagonal if it is positive.}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.tril}
    tensorflow: {name: tf.experimental.numpy.tril, args: {input: m, diagonal: k}}
    onnx: {name: Trilu, args: {diagonal: k}, lacks: [upper]}

- name: triu
  summary: Matrices with zeros below a diagonal.
  args: *triangle
  returns: tensor
  status: experimental
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.triu}
    tensorflow: {name: tf.experimental.numpy.triu, args: {input: m, diagonal: k}}
    onnx: {name: Trilu, args: {diagonal: k}, lacks: [upper]}

- name: matrix_band_part
  summary: Matrices with zeros outside a band around the main diagonal.
  args:
    x: tensor
    lower: {type: int, doc: The diagonals to keep below it. A negative count keeps all.}
    upper: {type: int, doc: The same above it.}
  returns: tensor
  status: experimental
  kind: composite
  examples: [{x: [3, 3], lower: 0, upper: 1}]
  elsewhere:
    tensorflow: {name: tf.linalg.band_part, args: {x: input, lower: num_lower, upper: num_upper}}

- name: tril_indices
  summary: The rows, and below them the columns, of the elements that tril keeps.
  args: &indices
    row: {type: int, min: 0}
    col: {type: int, min: 0}
    offset: *offset
    dtype: {type: dtype, default: int64, one_of: [int32, int64], keyword_only: true}
  returns: tensor
  kind: composite
  data_dependent: true
  examples: [{row: 2, col: 3}]
  elsewhere:
    torch: {name: torch.tril_indices, lacks: [layout, device]}

- name: triu_indices
  summary: The rows, and below them the columns, of the elements that triu keeps.
  args: *indices
  returns: tensor
  kind: composite
  data_dependent: true
  examples: [{row: 2, col: 3}]
  elsewhere:
    torch: {name: torch.triu_indices, lacks: [layout, device]}

- name: diag
  summary: A tensor of the input's shape twice over, with the input where the two indices agree.
  args: {input: tensor}
  returns: tensor
  status: experimental
  kind: composite
  examples: [{input: [3]}]
  elsewhere:
    torch: {name: torch.diag, lacks: [diagonal], differs: "Of a matrix, it gives the diagonal."}
    tensorflow: {name: tf.linalg.tensor_diag, args: {input: diagonal}}

- name: diagflat
  summary: A square matrix with all the elements on one diagonal, among zeros.
  args: {input: tensor, offset: *offset}
  returns: tensor
  kind: composite
  examples: [{input: [3]}]
  elsewhere:
    torch: {name: torch.diagflat}
    tensorflow: {name: tf.experimental.numpy.diagflat, args: {input: v, offset: k}}

- name: diag_embed
  summary: Square matrices with the input's last axis on one diagonal, among zeros.
  args:
    input: tensor
    offset: *offset
    dim1: {type: axis, extra: 1, default: -2, doc: The result's axis of rows.}
    dim2: {type: axis, extra: 1, default: -1, doc: Its axis of columns.}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3]}]
  elsewhere:
    torch: {name: torch.diag_embed}
    tensorflow:
      name: tf.linalg.diag
      args: {input: diagonal, offset: k}
      extra: [dim1, dim2]
      lacks: [num_rows, num_cols, padding_value, align]

- name: diagonal_scatter
  summary: A copy with `src` in place of the view that `diagonal` gives.
  args:
    input: tensor
    src: tensor
    offset: *offset
    dim1: {type: axis, default: 0}
    dim2: {type: axis, default: 1}
  returns: tensor
  kind: composite
  examples: [{input: [2, 3], src: [2]}]
  elsewhere:
    torch: {name: torch.diagonal_scatter}

- name: matrix_diag
  summary: Matrices that have a band of given diagonals, and one value elsewhere.
  args:
    x: {type: tensor, doc: "[..., length], or [..., diagonals, length] with the highest first."}
    k: &band {type: ints, default: 0, doc: "One diagonal, or the lowest and the highest of a band."}
    num_rows: {type: int, min: -1, default: -1, doc: "With -1, as few as will do, or as many as there are columns."}
    num_cols: {type: int, min: -1, default: -1, doc: The same for the columns.}
    padding_value: {type: operand, default: 0, promote: false}
    align: &align
      type: enum
      name: Alignment
      choices: [RIGHT_LEFT, LEFT_RIGHT, LEFT_LEFT, RIGHT_RIGHT]
      default: RIGHT_LEFT
      doc: Which end a short diagonal lies at, above the main one and then below it.
  returns: tensor
  kind: composite
  examples: [{x: [2, 3]}]
  elsewhere:
    tensorflow: {name: tf.linalg.diag, args: {x: diagonal}}

- name: matrix_diag_part
  summary: A band of each matrix's diagonals, in the form that matrix_diag takes.
  args:
    x: tensor
    k: {type: ints, doc: "One diagonal, or the lowest and the highest of a band."}
    padding_value: {type: operand, promote: false, doc: Fills up the short diagonals.}
    align: *align
  returns: tensor
  kind: composite
  examples: [{x: [2, 3], k: [0, 1], padding_value: 0}]
  elsewhere:
    tensorflow: {name: tf.linalg.diag_part, args: {x: input}, defaults: {k: 0, padding_value: 0}}

- name: matrix_set_diag
  summary: A copy of some matrices with a band of new diagonals, in the form that matrix_diag takes.
  args: {x: tensor, diagonal: tensor, k: *band, align: *align}
  returns: tensor
  kind: composite
  examples: [{x: [2, 3], diagonal: [2]}]
  elsewhere:
    tensorflow: {name: tf.linalg.set_diag, args: {x: input}}
