// One call of cuBLASLt: its descriptors and its algorithms.
#pragma once

#include <cublasLt.h>

#include "plugins/cublas/problem.hpp"

namespace opdock::cublas {

/// Throws unless the function `called` succeeded.
void check(cublasStatus_t status, std::string_view called);

/// Device addresses. C and the bias are null if the problem lacks them.
struct Operands {
  const void* a = nullptr;
  const void* b = nullptr;
  const void* c = nullptr;
  const void* bias = nullptr;
  void* d = nullptr;
};

/// The handle's device must be current for each use. Several threads may run one object at once.
class Gemm {
 public:
  /// What the fast algorithms need of each address.
  static constexpr uint32_t kVectorBytes = 16;

  /// Declines if cuBLAS has no algorithm that keeps the precision.
  Gemm(cublasLtHandle_t handle, const Problem& problem, size_t workspace_limit);
  Gemm(const Gemm&) = delete;
  Gemm& operator=(const Gemm&) = delete;

  const Problem& problem() const { return problem_; }
  size_t workspace_bytes() const {
    return std::max(for_vectors_.workspaceSize, for_elements_.workspaceSize);
  }

  /// The workspace starts at a multiple of 256 bytes.
  void run(const Operands& operands, void* workspace, cudaStream_t stream) const;

 private:
  void describe(cublasLtMatmulDesc_t operation, const void* bias) const;
  cublasLtMatmulHeuristicResult_t choose(uint32_t alignment, uint64_t workspace_limit) const;

  cublasLtHandle_t handle_;
  Problem problem_;
  // cuBLAS only reads them, though it asks for pointers that are not const.
  mutable cublasLtMatrixLayoutOpaque_t a_{};
  mutable cublasLtMatrixLayoutOpaque_t b_{};
  mutable cublasLtMatrixLayoutOpaque_t d_{};
  // Addresses differ in each run, and a run may not decline: both are chosen ahead.
  cublasLtMatmulHeuristicResult_t for_vectors_{};
  cublasLtMatmulHeuristicResult_t for_elements_{};
};

}  // namespace opdock::cublas
