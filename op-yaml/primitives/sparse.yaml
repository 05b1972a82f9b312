# A matrix here is three vectors. Row r has the entries from indptr[r] to before indptr[r + 1], whose
# columns may come in any order and repeat. A range that runs backwards or past the entries is an
# error. A call's index tensors have one dtype. Each row of a result has rising columns.
- name: sparse_sum
  summary: The sum of two matrices in compressed rows. It has the entries of both.
  args: &pair
    a_indptr: &index {type: tensor, one_of: [int32, int64], promote: false}
    a_indices: *index
    a_values: tensor
    b_indptr: *index
    b_indices: *index
    b_values: tensor
  returns: &matrix {indptr: tensor, indices: tensor, values: tensor}
  dtypes: &dtypes [int64, float32, float64, complex]
  promote: common
  catalog: false
  kind: primitive
  data_dependent: true
  examples: &examples [{a_indptr: [4], a_indices: [2], a_values: [2], b_indptr: [4], b_indices: [2], b_values: [2]}]

- name: sparse_product
  summary: The product of two matrices in compressed rows. It has an entry wherever two entries meet.
  description: A column of `a` that is no row of `b` is an error.
  args: *pair
  returns: *matrix
  dtypes: *dtypes
  promote: common
  catalog: false
  kind: primitive
  data_dependent: true
  examples: *examples

- name: sparse_dense_product
  summary: The product of a matrix in compressed rows with a dense one.
  description: A column that is no row of the dense matrix is an error.
  args: {indptr: *index, indices: *index, values: tensor, dense: tensor}
  returns: tensor
  dtypes: *dtypes
  promote: common
  catalog: false
  kind: primitive
  examples: [{indptr: [4], indices: [2], values: [2], dense: [4, 2]}]
