#include "composites.hpp"
#include "plugins/composite/sparse/arithmetic.hpp"

namespace opdock::composites {
namespace {

/// How an operand of a product is to be read.
struct Orientation {
  Orientation(bool transposes, bool is_adjoint, std::string_view name)
      : is_flipped(transposes || is_adjoint), is_conjugated(is_adjoint) {
    require(!transposes || !is_adjoint, "trans_", name, " and adjoint_", name,
            " cannot both be set");
  }

  Tensor elements_of(const Tensor& values) const {
    return is_conjugated && is_complex(values.dtype()) ? ops::conj(values) : values;
  }

  Dims sizes_of(const Dims& sizes) const { return is_flipped ? Dims{sizes[1], sizes[0]} : sizes; }

  CSRTensor apply_to(const CSRTensor& matrix) const {
    if (!is_flipped) {
      return matrix;
    }
    const auto [columns, order] = ops::stable_sort(matrix.indices());
    return CSRTensor::unchecked({as(row_bounds(columns, matrix.sizes()[1]), columns.dtype()),
                                 ops::gather(ops::csr_rows(matrix), order, 0),
                                 elements_of(ops::gather(matrix.values(), order, 0))},
                                sizes_of(matrix.sizes()));
  }

  bool is_flipped;
  bool is_conjugated;
};

void require_inner_sizes(const Dims& left, const Dims& right) {
  require(left[1] == right[0], "inner sizes differ: the operands are read as ", left, " and ",
          right);
}

/// The same matrix, with each column numbered by its place among the sorted `columns`.
CSRTensor renumbered(const CSRTensor& matrix, const Tensor& columns) {
  const Tensor indices =
      as(ops::search_sorted(columns, matrix.indices()), matrix.indices().dtype());
  return CSRTensor::unchecked({matrix.indptr(), indices, matrix.values()},
                              {matrix.sizes()[0], columns.size(0)});
}

}  // namespace

CSRTensor csr_mm(const CSRTensor& a, const CSRTensor& b, bool trans_a, bool trans_b, bool adjoint_a,
                 bool adjoint_b) {
  require_matrix(a, "a");
  require_matrix(b, "b");
  const Orientation first(trans_a, adjoint_a, "a");
  const Orientation second(trans_b, adjoint_b, "b");
  require_inner_sizes(first.sizes_of(a.sizes()), second.sizes_of(b.sizes()));
  CSRTensor left = first.apply_to(a);
  CSRTensor right = b;
  // The transpose has a row for each column, and most of those may hold no entry.
  if (second.is_flipped && !b.values().is_symbolic() && !left.values().is_symbolic() &&
      b.sizes()[1] / 16 > length_of(a.values()) + length_of(b.values())) {
    const auto [columns, order] = ops::stable_sort(ops::cat({left.indices(), b.indices()}));
    left = renumbered(left, columns);
    right = renumbered(b, columns);
  }
  return combine_matrices(ops::sparse_product, left, second.apply_to(right),
                          common_dtype(a.values(), b.values()));
}

Tensor csr_dense_mm(const CSRTensor& a, const Tensor& b, bool trans_a, bool trans_b, bool adjoint_a,
                    bool adjoint_b) {
  require_matrix(a, "a");
  require(b.rank() == 1 || b.rank() == 2, "b must be a matrix or a vector, and its shape is ",
          b.view().sizes());
  const Orientation second(trans_b, adjoint_b, "b");
  const CSRTensor left = Orientation(trans_a, adjoint_a, "a").apply_to(a);
  const Tensor right = second.elements_of(b.rank() == 1       ? ops::expand_dims(b, 1)
                                          : second.is_flipped ? ops::transpose(b, {1, 0})
                                                              : b);
  if (length_of(right) != kUnknown) {
    require_inner_sizes(left.sizes(), right.view().sizes());
  }
  const DType dtype = common_dtype(a.values(), b);
  const Tensor product = ops::sparse_dense_product(left.indptr(), left.indices(),
                                                   as(left.values(), working_dtype(dtype)),
                                                   as(right, working_dtype(dtype)));
  return as(b.rank() == 1 ? ops::squeeze(product, 1) : product, dtype);
}

}  // namespace opdock::composites
