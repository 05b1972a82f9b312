#include "opdock/args/primitives/sparse.hpp"

#include "registry/rules/rules.hpp"

namespace opdock::rules {
namespace {

/// Checks the matrix whose three vectors start at `args[first]`, and gives the length of its
/// indptr.
int64_t check_matrix(Values args, size_t first) {
  const TensorView indptr = tensor_of(args[first]);
  const TensorView indices = tensor_of(args[first + 1]);
  const TensorView values = tensor_of(args[first + 2]);
  require(indptr.rank() == 1 && indices.rank() == 1 && values.rank() == 1 && indptr.size(0) != 0 &&
              agree(indices.size(0), values.size(0)),
          "a matrix needs a vector of row bounds and two vectors of one length, not ",
          indptr.sizes(), ", ", indices.sizes(), " and ", values.sizes());
  const DType dtype = tensor_of(args[0]).dtype();
  if (indptr.dtype() != dtype || indices.dtype() != dtype) {
    fail(OD_INVALID_TYPE, "the index tensors must have one dtype");
  }
  return indptr.size(0);
}

}  // namespace

void sparse_product(const Schema& /*op*/, Values args, Inference& inference) {
  const args::SparseProduct product(args);
  const DType index = product.a_indptr().dtype();
  inference.outputs = {TensorType{index, Dims{check_matrix(args, 0)}},
                       TensorType{index, Dims{kUnknown}},
                       TensorType{product.a_values().dtype(), Dims{kUnknown}}};
  check_matrix(args, 3);
}

void sparse_sum(const Schema& op, Values args, Inference& inference) {
  sparse_product(op, args, inference);
  const args::SparseSum sum(args);
  require(agree(sum.a_indptr().size(0), sum.b_indptr().size(0)), "the matrices have ",
          sum.a_indptr().size(0) - 1, " and ", sum.b_indptr().size(0) - 1, " rows");
}

void sparse_dense_product(const Schema& /*op*/, Values args, Inference& inference) {
  const TensorView dense = args::SparseDenseProduct(args).dense();
  const int64_t bounds = check_matrix(args, 0);
  require(dense.rank() == 2, "dense must be a matrix, and its shape is ", dense.sizes());
  inference.outputs[0] = {dense.dtype(),
                          Dims{bounds == kUnknown ? kUnknown : bounds - 1, dense.size(1)}};
}

}  // namespace opdock::rules
