- name: make_coo
  summary: A COO tensor whose coordinates are checked. Values at equal coordinates are added.
  args:
    indices: &index {type: tensor, one_of: [int16, int32, int64], promote: false}
    values: tensor
    shape: &shape {type: shape, min: 0}
  returns: coo
  catalog: false
  kind: composite
  data_dependent: true
  examples: [{indices: [2, 2], values: [2], shape: [3, 4]}]

- name: make_csr
  summary: A CSR tensor whose index tensors are checked. Values at equal coordinates are added.
  args: {indptr: *index, indices: *index, values: tensor, shape: *shape}
  returns: csr
  catalog: false
  kind: composite
  data_dependent: true
  examples: [{indptr: [4], indices: [0], values: [0], shape: [3, 4]}]

- name: dense_to_sparse_coo
  summary: The elements that are not zero, in row-major order, as a COO tensor.
  args: {tensor: tensor}
  returns: coo
  status: experimental
  kind: composite
  data_dependent: true
  examples: [{tensor: [3, 4]}]
  elsewhere:
    torch: {name: torch.Tensor.to_sparse, lacks: [sparse_dim], differs: The indices are int64 and transposed there.}
    tensorflow: {name: tf.sparse.from_dense}

- name: dense_to_sparse_csr
  summary: The elements of a matrix that are not zero, as a CSR tensor.
  args: {tensor: tensor}
  returns: csr
  status: experimental
  kind: composite
  data_dependent: true
  examples: [{tensor: [3, 4]}]
  elsewhere:
    torch: {name: torch.Tensor.to_sparse_csr, lacks: [dense_dim], differs: The indices are int64 there.}

- name: csr_to_coo
  summary: The same entries of a matrix, in the same order, as a COO tensor.
  args: {tensor: csr}
  returns: coo
  status: experimental
  kind: composite
  examples: [{tensor: [3, 4]}]
  elsewhere:
    torch: {name: torch.Tensor.to_sparse_coo, differs: The indices are int64 and transposed there.}

- name: coo_to_csr
  summary: The same entries of a matrix, in row-major order, as a CSR tensor.
  args: {x: coo}
  returns: csr
  catalog: false
  kind: composite
  data_dependent: true
  examples: &x [{x: [3, 4]}]

- name: coo_sort
  summary: The same entries in row-major order.
  args: {x: coo}
  returns: coo
  catalog: false
  kind: composite
  data_dependent: true
  examples: *x

- name: coo_to_dense
  summary: The dense tensor that a COO tensor stands for.
  args: {x: coo}
  returns: tensor
  catalog: false
  kind: composite
  examples: *x

- name: csr_to_dense
  summary: The dense tensor that a CSR tensor stands for.
  args: {x: csr}
  returns: tensor
  catalog: false
  kind: composite
  examples: *x
