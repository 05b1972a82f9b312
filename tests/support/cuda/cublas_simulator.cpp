#include "tests/support/cuda/cublas_simulator.hpp"

#include <cublasLt.h>

#include <bit>
#include <map>

#include "opdock/error.hpp"
#include "tests/support/cuda/elements.hpp"
#include "tests/support/cuda/simulator.hpp"

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name):
// cuBLAS chooses the names
struct cublasLtContext {
  int device;
};

namespace opdock::test::cublas {
namespace {

template <class T, class Descriptor, class Name>
T attribute(cublasStatus_t (*get)(Descriptor, Name, void*, size_t, size_t*), Descriptor descriptor,
            Name name) {
  T value{};
  size_t bytes = 0;
  require(get(descriptor, name, &value, sizeof(value), &bytes) == CUBLAS_STATUS_SUCCESS,
          "attribute ", name, " cannot be read");
  return value;
}

template <class T>
T attribute(cublasLtMatmulDesc_t operation, cublasLtMatmulDescAttributes_t name) {
  return attribute<T>(cublasLtMatmulDescGetAttribute, operation, name);
}

DType dtype_for(int type) {
  static const std::map<int, DType> kTypes{{CUDA_R_16F, float16},   {CUDA_R_16BF, bfloat16},
                                           {CUDA_R_32F, float32},   {CUDA_R_64F, float64},
                                           {CUDA_C_32F, complex64}, {CUDA_C_64F, complex128}};
  return kTypes.at(type);
}

/// op(X), for each matrix of a batch.
struct Matrix {
  Matrix(const void* address, cublasLtMatrixLayout_t layout, bool is_transposed) : data(address) {
    const auto get = [&]<class T>(T /*type*/, cublasLtMatrixLayoutAttribute_t name) {
      return attribute<T>(cublasLtMatrixLayoutGetAttribute, layout, name);
    };
    dtype = dtype_for(get(0, CUBLASLT_MATRIX_LAYOUT_TYPE));
    batch = get(0, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT);
    rows = get(0L, CUBLASLT_MATRIX_LAYOUT_ROWS);
    columns = get(0L, CUBLASLT_MATRIX_LAYOUT_COLS);
    column_stride = get(0L, CUBLASLT_MATRIX_LAYOUT_LD);
    batch_stride = get(0L, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET);
    is_valid = column_stride >= rows && batch_stride >= 0 &&
               simulator::is_allocated(
                   data, (place(batch - 1, rows - 1, columns - 1) + 1) * bytes_of(dtype));
    if (is_transposed) {
      std::swap(rows, columns);
      std::swap(row_stride, column_stride);
    }
  }

  int64_t place(int64_t matrix, int64_t row, int64_t column) const {
    return (matrix * batch_stride) + (row * row_stride) + (column * column_stride);
  }
  Number operator()(int64_t matrix, int64_t row, int64_t column) const {
    return load(dtype, data, place(matrix, row, column));
  }

  const void* data;
  DType dtype;
  int64_t batch;
  int64_t rows;
  int64_t columns;
  int64_t batch_stride;
  int64_t row_stride = 1;
  int64_t column_stride;
  bool is_valid;
};

struct Algorithm {
  uint64_t alignment;
  uint64_t workspace_bytes;
  uint64_t sums_in_output_type;
  std::array<uint64_t, 5> unused{};
};

struct Product {
  Matrix a;
  Matrix b;
  Matrix c;
  Matrix d;
  Number alpha;
  Number beta;
  const void* bias;
  uint32_t epilogue;
  bool uses_tf32;
  bool sums_in_output_type;

  Number result(int64_t matrix, int64_t row, int64_t column) const {
    const auto input = [&](Number value) {
      const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value.real()));
      return uses_tf32 ? Number(std::bit_cast<float>(bits & ~0x1FFFU)) : value;
    };
    Number sum = 0;
    for (int64_t step = 0; step < a.columns; ++step) {
      sum += input(a(matrix, row, step)) * input(b(matrix, step, column));
      if (Number rounded; sums_in_output_type) {
        store(d.dtype, &rounded, 0, sum);
        sum = load(d.dtype, &rounded, 0);
      }
    }
    sum = (alpha * sum) + (beta == 0.0 ? 0 : beta * c(matrix, row, column));
    sum += (epilogue & CUBLASLT_EPILOGUE_BIAS) != 0 ? load(d.dtype, bias, row) : 0;
    const bool is_kept = sum.real() > 0 || (std::isnan(sum.real()) && library().relu_keeps_nan);
    return (epilogue & CUBLASLT_EPILOGUE_RELU) == 0 || is_kept ? sum : 0;
  }

  void operator()() const {
    for (int64_t index = 0; index < d.batch * d.rows * d.columns; ++index) {
      const int64_t matrix = index / d.rows / d.columns;
      const int64_t row = index % d.rows;
      const int64_t column = index / d.rows % d.columns;
      store(d.dtype, const_cast<void*>(d.data), d.place(matrix, row, column),
            result(matrix, row, column));
    }
  }

  bool is_valid(uint64_t alignment) const {
    const auto is_aligned = [&](const void* address) {
      return std::bit_cast<uintptr_t>(address) % alignment == 0;
    };
    const auto fits = [&](const Matrix& each) {
      return each.is_valid && each.batch == d.batch && each.dtype == d.dtype &&
             is_aligned(each.data);
    };
    return fits(a) && fits(b) && fits(c) && fits(d) && a.columns == b.rows && a.rows == d.rows &&
           b.columns == d.columns &&
           ((epilogue & CUBLASLT_EPILOGUE_BIAS) == 0 ||
            (is_aligned(bias) && simulator::is_allocated(bias, d.rows * bytes_of(d.dtype))));
  }
};

}  // namespace

Library& library() {
  static Library state;
  return state;
}

#pragma GCC visibility push(default)
extern "C" {

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  *handle = new cublasLtContext{simulator::bound_device()};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t /*a*/,
    cublasLtMatrixLayout_t /*b*/, cublasLtMatrixLayout_t /*c*/, cublasLtMatrixLayout_t /*d*/,
    cublasLtMatmulPreference_t preference, int /*wanted*/, cublasLtMatmulHeuristicResult_t* results,
    int* count) {
  const auto get = [&]<class T>(T /*type*/, int name) -> uint64_t {
    return attribute<T>(cublasLtMatmulPreferenceGetAttribute, preference,
                        static_cast<cublasLtMatmulPreferenceAttributes_t>(name));
  };
  const auto bias = attribute<uintptr_t>(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER);
  Algorithm algorithm{
      .alignment = bias & -bias,
      .workspace_bytes = std::min(get(0UL, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES), 1000UL),
      .sums_in_output_type = get(0U, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK) &
                             ~uint64_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE}};
  for (int operand = 0; operand < 4; ++operand) {
    const uint64_t promised = get(0U, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES + operand);
    algorithm.alignment = std::max(promised, algorithm.alignment);
  }
  results[0] = {};
  results[0].algo = std::bit_cast<cublasLtMatmulAlgo_t>(algorithm);
  results[0].workspaceSize = algorithm.workspace_bytes;
  *count = 1;
  ++library().searches;
  if (handle->device != simulator::bound_device()) {
    return CUBLAS_STATUS_NOT_INITIALIZED;
  }
  return library().has_algorithms ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                              const void* b, cublasLtMatrixLayout_t b_layout, const void* beta,
                              const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t* chosen,
                              void* workspace, size_t workspace_bytes, cudaStream_t stream) {
  const auto algorithm = std::bit_cast<Algorithm>(*chosen);
  const auto get = [&](auto name) { return attribute<int32_t>(operation, name); };
  const DType scale = dtype_for(get(CUBLASLT_MATMUL_DESC_SCALE_TYPE));
  const Matrix result(d, d_layout, false);
  const Product product{
      .a = {a, a_layout, get(CUBLASLT_MATMUL_DESC_TRANSA) == CUBLAS_OP_T},
      .b = {b, b_layout, get(CUBLASLT_MATMUL_DESC_TRANSB) == CUBLAS_OP_T},
      .c = {c, c_layout, false},
      .d = result,
      .alpha = load(scale, alpha, 0),
      .beta = load(scale, beta, 0),
      .bias = attribute<const void*>(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER),
      .epilogue = attribute<uint32_t>(operation, CUBLASLT_MATMUL_DESC_EPILOGUE),
      // As under NVIDIA_TF32_OVERRIDE=1.
      .uses_tf32 = result.dtype == float32 &&
                   get(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE) != CUBLAS_COMPUTE_32F_PEDANTIC,
      .sums_in_output_type = algorithm.sums_in_output_type != 0};
  const bool has_workspace =
      workspace_bytes >= algorithm.workspace_bytes &&
      std::bit_cast<uintptr_t>(workspace) % 256 == 0 &&
      (workspace_bytes == 0 || simulator::is_allocated(workspace, workspace_bytes));
  if (handle->device != simulator::bound_device() || scale != widened(result.dtype) ||
      !has_workspace || !product.is_valid(algorithm.alignment)) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  ++library().products;
  library().alignment = algorithm.alignment;
  simulator::enqueue(stream, product);
  return CUBLAS_STATUS_SUCCESS;
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace opdock::test::cublas
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
