// Conversions among the dense, COO and CSR formats.
#include "composites.hpp"
#include "plugins/composite/sparse/entries.hpp"

namespace opdock::composites {
namespace {

/// For a matrix whose entries are in row-major order.
CSRTensor compressed(const COOTensor& sorted) {
  const DType dtype = index_dtype(sorted.indices().dtype(), {length_of(sorted.values())});
  const std::vector<Tensor> coordinates = coordinates_of(sorted);
  return CSRTensor::unchecked({as(row_bounds(coordinates[0], sorted.sizes()[0]), dtype),
                               ops::cast(coordinates[1], dtype), sorted.values()},
                              sorted.sizes());
}

template <class Sparse>
Tensor to_dense(const Sparse& sparse) {
  const Dims sizes = sparse.sizes();
  const std::vector<Tensor> coordinates = coordinates_of(sparse);
  const int64_t axes = std::ssize(coordinates);
  const Tensor zeros =
      virtual_zeros(spliced(sizes, 0, axes, {product(sizes.slice(0, axes))}), sparse.dtype());
  return ops::reshape(
      ops::scatter_along(zeros, positions_in(sizes, coordinates), sparse.values(), 0), sizes);
}

}  // namespace

COOTensor dense_to_sparse_coo(const Tensor& tensor) {
  require_rank(tensor, 1, "tensor");
  const Dims sizes = tensor.sizes();
  const Tensor indices = ops::argwhere(tensor);
  return COOTensor::unchecked(
      {as(indices, index_dtype(int32, sizes)), ops::gather_nd(tensor, indices)}, sizes);
}

CSRTensor dense_to_sparse_csr(const Tensor& tensor) {
  require_exact_rank(tensor, 2, "tensor");
  return compressed(dense_to_sparse_coo(tensor));
}

COOTensor csr_to_coo(const CSRTensor& tensor) {
  require_matrix(tensor, "tensor");
  return COOTensor::unchecked(
      {joined_coordinates(coordinates_of(tensor), tensor.indices().dtype()), tensor.values()},
      tensor.sizes());
}

CSRTensor coo_to_csr(const COOTensor& x) {
  require_matrix(x, "the tensor");
  return compressed(coo_sort(x));
}

COOTensor coo_sort(const COOTensor& x) {
  const Tensor positions = ops::coo_positions(x);
  if (rises(positions)) {
    return x;
  }
  const auto [sorted, order] = ops::stable_sort(positions);
  return COOTensor::unchecked(
      {ops::gather(x.indices(), order, 0), ops::gather(x.values(), order, 0)}, x.sizes());
}

Tensor coo_to_dense(const COOTensor& x) { return to_dense(x); }

Tensor csr_to_dense(const CSRTensor& x) { return to_dense(x); }

}  // namespace opdock::composites
