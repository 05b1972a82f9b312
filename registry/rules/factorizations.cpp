#include "opdock/args/primitives/factorizations.hpp"

#include "registry/promotion.hpp"
#include "registry/rules/rules.hpp"

namespace opdock::rules {
namespace {

/// A shape as a batch of matrices.
struct Matrices {
  explicit Matrices(TensorView tensor) : sizes(tensor.sizes()) {
    require(sizes.size() >= 2, "a matrix needs two axes, and the shape is ", sizes);
    batch = sizes.slice(0, sizes.size() - 2);
    rows = tensor.size(-2);
    columns = tensor.size(-1);
  }

  void require_square() const {
    require(agree(rows, columns), "the matrix must be square, and the shape is ", sizes);
  }

  /// The length of the diagonal. It is unknown, being negative, if either size is.
  int64_t steps() const { return std::min(rows, columns); }
  Dims each(const Dims& item) const { return Dims(batch).append(item); }

  Dims sizes;
  Dims batch;
  int64_t rows = 0;
  int64_t columns = 0;
};

/// Broadcasts the batches of the first operands, which have `ranks` axes of their own. The result
/// is a batch of what `args[like]` holds.
void broadcast_batches(Values args, const Dims& ranks, size_t like, Inference& inference) {
  Dims batch;
  for (int index = 0; index < ranks.size(); ++index) {
    const Dims sizes = tensor_of(args[index]).sizes();
    batch = broadcast(batch, sizes.slice(0, sizes.size() - ranks[index]));
  }
  for (int index = 0; index < ranks.size(); ++index) {
    const Dims sizes = tensor_of(args[index]).sizes();
    inference.broadcasts.push_back(
        {static_cast<size_t>(index), Dims(batch).append(sizes.from(sizes.size() - ranks[index]))});
  }
  inference.outputs[0] = {tensor_of(args[like]).dtype(), inference.broadcasts[like].sizes};
}

void require_steps(TensorView steps, int64_t most, std::string_view name) {
  require(steps.rank() >= 1, "the ", name, " need an axis");
  require(most == kUnknown || steps.size(-1) <= most, "there are ", steps.size(-1), " ", name,
          " for each matrix, and it has room for ", most);
}

void require_same_rows(const Matrices& matrix, const Matrices& other) {
  require(agree(matrix.rows, other.rows), "shapes ", matrix.sizes, " and ", other.sizes,
          " must have as many rows as each other");
}

}  // namespace

void lu_factor(const Schema& /*op*/, Values args, Inference& inference) {
  const TensorView input = args::LuFactor(args).input();
  const Matrices matrices(input);
  inference.outputs = {TensorType{input.dtype(), matrices.sizes},
                       TensorType{int64, matrices.each({matrices.steps()})}};
}

void swap_rows(const Schema& /*op*/, Values args, Inference& inference) {
  const args::SwapRows swap(args);
  require_steps(swap.pivots(), Matrices(swap.input()).rows, "pivots");
  broadcast_batches(args, {2, 1}, 0, inference);
}

void cholesky_factor(const Schema& /*op*/, Values args, Inference& inference) {
  const TensorView input = args::CholeskyFactor(args).input();
  Matrices(input).require_square();
  inference.outputs[0] = {input.dtype(), input.sizes()};
}

void solve_triangular(const Schema& /*op*/, Values args, Inference& inference) {
  const args::SolveTriangular solve(args);
  const Matrices matrices(solve.matrix());
  matrices.require_square();
  require_same_rows(matrices, Matrices(solve.rhs()));
  broadcast_batches(args, {2, 2}, 1, inference);
}

void qr_factor(const Schema& /*op*/, Values args, Inference& inference) {
  const TensorView input = args::QrFactor(args).input();
  const Matrices matrices(input);
  inference.outputs = {TensorType{input.dtype(), matrices.sizes},
                       TensorType{input.dtype(), matrices.each({matrices.steps()})}};
}

void apply_reflectors(const Schema& /*op*/, Values args, Inference& inference) {
  const args::ApplyReflectors apply(args);
  const Matrices reflectors(apply.reflectors());
  require_steps(apply.scales(), reflectors.steps(), "scales");
  require_same_rows(reflectors, Matrices(apply.other()));
  broadcast_batches(args, {2, 1, 2}, 2, inference);
}

void svd_factor(const Schema& /*op*/, Values args, Inference& inference) {
  const args::SvdFactor svd(args);
  const Matrices matrices(svd.input());
  const DType dtype = svd.input().dtype();
  const int64_t steps = matrices.steps();
  inference.outputs[0] = {real_dtype(dtype), matrices.each({steps})};
  if (svd.vectors() != SingularVectors::omitted) {
    const bool is_full = svd.vectors() == SingularVectors::full;
    inference.outputs[1] = {dtype, matrices.each({matrices.rows, is_full ? matrices.rows : steps})};
    inference.outputs[2] = {dtype,
                            matrices.each({is_full ? matrices.columns : steps, matrices.columns})};
  }
}

void eigenvalues(const Schema& /*op*/, Values args, Inference& inference) {
  const TensorView input = args::Eigenvalues(args).input();
  const Matrices matrices(input);
  matrices.require_square();
  inference.outputs[0] = {real_dtype(input.dtype()) == float64 ? complex128 : complex64,
                          matrices.each({matrices.steps()})};
}

}  // namespace opdock::rules
