#include "plugins/cublas/problem.hpp"

#include "plugins/cuda/epilogue.hpp"

namespace opdock::cublas {
namespace {

/// The transpose of a [rows, columns] operand. The stride of an axis of size 1 means nothing.
Matrices transpose_of(const MatrixStrides& strides, int64_t rows, int64_t columns) {
  const auto leading = [](int64_t inner, int64_t step, int64_t outer, int64_t stride) {
    const int64_t found = outer == 1 ? inner : stride;
    const bool fits = found >= inner && std::max(found, outer) <= INT32_MAX;
    return fits && (inner == 1 || step == 1) ? found : 0;
  };
  if (const int64_t found = leading(columns, strides.column, rows, strides.row)) {
    return {.rows = columns, .columns = rows, .leading = found};
  }
  if (const int64_t found = leading(rows, strides.row, columns, strides.column)) {
    return {.rows = rows, .columns = columns, .leading = found, .is_transposed = true};
  }
  decline("a matrix of shape ", Dims{rows, columns}, " with strides ", strides.row, " and ",
          strides.column, " has no 32-bit leading dimension");
}

/// Gives cuBLAS the longest run of batch axes that one stride walks in every operand.
void divide_batch(const Product& product, Problem& problem) {
  const std::array operands{std::pair(&product.right, &problem.a),
                            std::pair(&product.left, &problem.b),
                            std::pair(&product.output, &problem.d)};
  const auto stride_over = [&](const MatrixStrides* strides, int first, int last) {
    return merged_stride(product.batch.slice(0, last), strides->batch, first).value_or(-1);
  };
  std::pair best(0, 0);
  for (int first = 0; first < product.batch.size(); ++first) {
    for (int last = first + 1; last <= product.batch.size(); ++last) {
      const int64_t count = opdock::product(product.batch.slice(first, last));
      if (count > problem.batch && count <= INT32_MAX &&
          std::ranges::all_of(operands, [&](const auto& operand) {
            return stride_over(operand.first, first, last) >= 0;
          })) {
        problem.batch = count;
        best = {first, last};
      }
    }
  }
  const auto others = [&](const Dims& dims) {
    return dims.slice(0, best.first).append(dims.from(best.second));
  };
  problem.launches = others(product.batch);
  for (const auto& [strides, matrices] : operands) {
    matrices->batch_stride = stride_over(strides, best.first, best.second);
    matrices->launch_strides = others(strides->batch);
  }
}

void add_addend(const Product& product, int position, Problem& problem) {
  const MatrixStrides& addend = product.extras[position];
  const auto all = [](const Dims& batch, int64_t row, int64_t column) {
    return Dims(batch).append(Dims{row, column});
  };
  const auto lies_as = [&](const MatrixStrides& other) {
    return same_layout(all(product.batch, product.rows, product.columns),
                       all(addend.batch, addend.row, addend.column),
                       all(other.batch, other.row, other.column));
  };
  if (!problem.bias && lies_as({.batch = Dims::filled(product.batch.size(), 0), .column = 1})) {
    problem.bias = position;
  } else if (!problem.c && lies_as(product.output)) {
    problem.c = position;
  } else {
    decline("cuBLAS adds only one row and one tensor that lies as the result does");
  }
}

void add_epilogue(const args::Matmul& args, const Product& product, Problem& problem) {
  const SimpleEpilogue simple = cuda::simple_epilogue_of(args.epilogue(), problem.dtype);
  int exponent = 0;
  if (std::frexp(simple.divisor, &exponent) != 0.5 || std::abs(exponent) > 100) {
    decline("the divisor has no exact reciprocal");
  }
  problem.alpha = 1 / simple.divisor;
  problem.rectifies = simple.rectifies;
  for (const int position : simple.addends) {
    const TensorView addend = tensor_of(args.epilogue_inputs()[position]);
    if (!addend || addend.dtype() != problem.dtype) {
      decline("an addend is not a ", problem.dtype, " tensor");
    }
    add_addend(product, position, problem);
  }
}

}  // namespace

Problem problem_of(const Setup& setup) {
  const args::Matmul args(setup.args());
  const Product product = product_of(args, setup.output(0));
  Problem problem{.dtype = setup.output(0).dtype(),
                  .a = transpose_of(product.right, product.depth, product.columns),
                  .b = transpose_of(product.left, product.rows, product.depth),
                  .d = transpose_of(product.output, product.rows, product.columns)};
  if (problem.d.is_transposed) {
    decline("the result's rows are not contiguous");
  }
  divide_batch(product, problem);
  constexpr int64_t kFewLaunches = 16;
  constexpr double kWorthALaunch = 1 << 20;  // Multiplications.
  const int64_t launches = opdock::product(problem.launches);
  const int64_t results_each = setup.output(0).count() / launches;
  if (launches > kFewLaunches &&
      static_cast<double>(results_each) * static_cast<double>(product.depth) < kWorthALaunch) {
    decline("the batch's strides would need ", launches, " small calls of cuBLAS");
  }
  add_epilogue(args, product, problem);
  return problem;
}

}  // namespace opdock::cublas
