#include "plugins/cublas/gemm.hpp"

#include <bit>

namespace opdock::cublas {
namespace {

cudaDataType_t data_type_of(DType dtype) {
  switch (dtype) {
    case float16:
      return CUDA_R_16F;
    case bfloat16:
      return CUDA_R_16BF;
    case float32:
      return CUDA_R_32F;
    case float64:
      return CUDA_R_64F;
    case complex64:
      return CUDA_C_32F;
    default:
      return CUDA_C_64F;
  }
}

bool is_double(DType dtype) { return dtype == float64 || dtype == complex128; }

/// Environment variables can turn the plain types into TF32 or an emulation, but not the pedantic.
cublasComputeType_t compute_type_of(DType dtype) {
  if (is_half(dtype)) {
    return CUBLAS_COMPUTE_32F;
  }
  return is_double(dtype) ? CUBLAS_COMPUTE_64F_PEDANTIC : CUBLAS_COMPUTE_32F_PEDANTIC;
}

// cuBLAS checks the size of each attribute, so callers name the type that it documents.

template <class T>
void set(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t name, T value) {
  check(cublasLtMatrixLayoutSetAttribute(layout, name, &value, sizeof(value)),
        "cublasLtMatrixLayoutSetAttribute");
}

template <class T>
void set(cublasLtMatmulDesc_t operation, cublasLtMatmulDescAttributes_t name, T value) {
  check(cublasLtMatmulDescSetAttribute(operation, name, &value, sizeof(value)),
        "cublasLtMatmulDescSetAttribute");
}

template <class T>
void set(cublasLtMatmulPreference_t preference, cublasLtMatmulPreferenceAttributes_t name,
         T value) {
  check(cublasLtMatmulPreferenceSetAttribute(preference, name, &value, sizeof(value)),
        "cublasLtMatmulPreferenceSetAttribute");
}

void lay_out(cublasLtMatrixLayout_t layout, const Matrices& matrices, const Problem& problem) {
  check(cublasLtMatrixLayoutInit(layout, data_type_of(problem.dtype), matrices.rows,
                                 matrices.columns, matrices.leading),
        "cublasLtMatrixLayoutInit");
  set<int32_t>(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, problem.batch);
  set<int64_t>(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, matrices.batch_stride);
}

/// A real number in each scale type: a complex one starts with its real part.
class Scale {
 public:
  explicit Scale(double value) : narrow_{static_cast<float>(value), 0}, wide_{value, 0} {}

  const void* as(DType dtype) const {
    return is_double(dtype) ? static_cast<const void*>(wide_.data()) : narrow_.data();
  }

 private:
  alignas(cuComplex) std::array<float, 2> narrow_;
  alignas(cuDoubleComplex) std::array<double, 2> wide_;
};

}  // namespace

void check(cublasStatus_t status, std::string_view called) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    fail(status == CUBLAS_STATUS_ALLOC_FAILED ? OD_OUT_OF_MEMORY : OD_FAILED, called, ": ",
         cublasLtGetStatusString(status));
  }
}

Gemm::Gemm(cublasLtHandle_t handle, const Problem& problem, size_t workspace_limit)
    : handle_(handle), problem_(problem) {
  lay_out(&a_, problem.a, problem);
  lay_out(&b_, problem.b, problem);
  lay_out(&d_, problem.d, problem);
  for_vectors_ = choose(kVectorBytes, workspace_limit);
  for_elements_ = choose(bytes_of(problem.dtype), workspace_limit);
}

void Gemm::describe(cublasLtMatmulDesc_t operation, const void* bias) const {
  check(cublasLtMatmulDescInit(operation, compute_type_of(problem_.dtype),
                               data_type_of(widened(problem_.dtype))),
        "cublasLtMatmulDescInit");
  set<int32_t>(operation, CUBLASLT_MATMUL_DESC_TRANSA,
               problem_.a.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N);
  set<int32_t>(operation, CUBLASLT_MATMUL_DESC_TRANSB,
               problem_.b.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N);
  if (problem_.bias) {
    set<uint32_t>(operation, CUBLASLT_MATMUL_DESC_EPILOGUE,
                  problem_.rectifies ? CUBLASLT_EPILOGUE_RELU_BIAS : CUBLASLT_EPILOGUE_BIAS);
    set<const void*>(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  } else if (problem_.rectifies) {
    set<uint32_t>(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU);
  }
}

cublasLtMatmulHeuristicResult_t Gemm::choose(uint32_t alignment, uint64_t workspace_limit) const {
  cublasLtMatmulDescOpaque_t operation;
  // The heuristic reads the bias's alignment from its address, and does not follow it.
  describe(&operation, std::bit_cast<const void*>(uintptr_t{alignment}));

  cublasLtMatmulPreferenceOpaque_t preference;
  check(cublasLtMatmulPreferenceInit(&preference), "cublasLtMatmulPreferenceInit");
  set<uint64_t>(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, workspace_limit);
  // The other schemes keep partial sums in the result's dtype.
  set<uint32_t>(&preference, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                is_half(problem_.dtype) ? CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE
                                        : CUBLASLT_REDUCTION_SCHEME_MASK);
  set<uint64_t>(
      &preference, CUBLASLT_MATMUL_PREF_IMPL_MASK,
      ~(CUBLASLT_NUMERICAL_IMPL_FLAGS_ACCUMULATOR_16F | CUBLASLT_NUMERICAL_IMPL_FLAGS_INPUT_TF32 |
        CUBLASLT_NUMERICAL_IMPL_FLAGS_GAUSSIAN));
  for (const auto name :
       {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES}) {
    set<uint32_t>(&preference, name, alignment);
  }

  cublasLtMatmulHeuristicResult_t best{};
  int count = 0;
  const cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(handle_, &operation, &a_, &b_, &d_,
                                                               &d_, &preference, 1, &best, &count);
  if (status != CUBLAS_STATUS_NOT_SUPPORTED) {
    check(status, "cublasLtMatmulAlgoGetHeuristic");
  }
  if (status != CUBLAS_STATUS_SUCCESS || count == 0 || best.state != CUBLAS_STATUS_SUCCESS) {
    decline("cuBLAS has no algorithm of full precision for addresses aligned to ", alignment,
            " bytes");
  }
  return best;
}

void Gemm::run(const Operands& operands, void* workspace, cudaStream_t stream) const {
  // The bias's address is part of this descriptor, so runs cannot share one.
  cublasLtMatmulDescOpaque_t operation;
  describe(&operation, operands.bias);
  const auto& [a, b, c, bias, d] = operands;
  const bool is_aligned = std::ranges::all_of(
      std::array<const void*, 5>{a, b, c, bias, d},
      [](const void* address) { return std::bit_cast<uintptr_t>(address) % kVectorBytes == 0; });
  const cublasLtMatmulHeuristicResult_t& chosen = is_aligned ? for_vectors_ : for_elements_;
  const Scale alpha(problem_.alpha);
  const Scale beta(problem_.c ? 1 : 0);
  check(cublasLtMatmul(handle_, &operation, alpha.as(problem_.dtype), a, &a_, b, &b_,
                       beta.as(problem_.dtype), problem_.c ? c : d, &d_, d, &d_, &chosen.algo,
                       workspace, chosen.workspaceSize, stream),
        "cublasLtMatmul");
}

}  // namespace opdock::cublas
