// OpenBLAS's routines, for each dtype. They run on the calling thread, and any thread may call
// them.
#pragma once

#include <complex>
#include <span>

// NOLINTBEGIN(readability-identifier-naming): the header's own settings
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)
#include <cblas.h>
#include <lapack.h>

#include "opdock/error.hpp"
#include "plugins/lapack/matrix.hpp"

namespace opdock::lapack {

/// Held during each call. OpenBLAS has a fixed number of buffers, and prints or exits without one.
class Turn {
 public:
  Turn();
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
};

/// An integer as BLAS takes it, and as LAPACK does. `Batch` has refused what does not fit.
class Integer {
 public:
  Integer(int64_t value) : value_(static_cast<lapack_int>(value)) {}
  operator lapack_int() const { return value_; }
  operator const lapack_int*() const { return &value_; }

 private:
  lapack_int value_;
};

/// The routine for T, among those with the prefixes s, d, c and z.
template <class T>
constexpr auto routine(auto s, auto d, auto c, auto z) {
  return std::get<(kIsComplex<T> ? 2 : 0) + (sizeof(Real<T>) == sizeof(double) ? 1 : 0)>(
      std::tuple(s, d, c, z));
}

/// BLAS takes a complex factor by address.
template <class T>
auto blas_factor(const T& value) {
  if constexpr (kIsComplex<T>) {
    return &value;
  } else {
    return value;
  }
}

inline CBLAS_TRANSPOSE adjoint_if(bool adjoint) { return adjoint ? CblasConjTrans : CblasNoTrans; }

/// False if the matrix was at fault.
inline bool succeeded(lapack_int info) {
  if (info < 0) {
    fail(OD_FAILED, "LAPACK refused its argument ", -info);
  }
  return info == 0;
}

template <class T>
struct Factor {
  Matrix<T> matrix;
  bool adjoint = false;
};

/// `result = alpha * left * right + beta * result`
template <class T>
void multiply(T alpha, const Factor<T>& left, const Factor<T>& right, T beta,
              const Matrix<T>& result) {
  const Turn turn;
  routine<T>(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm)(
      CblasRowMajor, adjoint_if(left.adjoint), adjoint_if(right.adjoint), Integer(result.rows),
      Integer(result.columns), Integer(left.adjoint ? left.matrix.rows : left.matrix.columns),
      blas_factor(alpha), left.matrix.data, Integer(left.matrix.stride), right.matrix.data,
      Integer(right.matrix.stride), blas_factor(beta), result.data, Integer(result.stride));
}

template <class T>
void subtract_product(const Matrix<T>& result, const Factor<T>& left, const Factor<T>& right) {
  multiply<T>(-1, left, right, 1, result);
}

template <class T>
struct Triangular {
  Matrix<T> matrix;
  CBLAS_UPLO half = CblasLower;
  CBLAS_DIAG diagonal = CblasNonUnit;
  bool adjoint = false;
};

/// Multiplies `target` by the divisor's inverse, from one side.
template <class T>
void divide(const Matrix<T>& target, CBLAS_SIDE side, const Triangular<T>& divisor) {
  const Turn turn;
  const auto& [matrix, half, diagonal, adjoint] = divisor;
  if (side == CblasLeft && target.columns == 1) {
    routine<T>(cblas_strsv, cblas_dtrsv, cblas_ctrsv, cblas_ztrsv)(
        CblasRowMajor, half, adjoint_if(adjoint), diagonal, Integer(target.rows), matrix.data,
        Integer(matrix.stride), target.data, Integer(target.stride));
    return;
  }
  const T one = 1;
  routine<T>(cblas_strsm, cblas_dtrsm, cblas_ctrsm, cblas_ztrsm)(
      CblasRowMajor, side, half, adjoint_if(adjoint), diagonal, Integer(target.rows),
      Integer(target.columns), blas_factor(one), matrix.data, Integer(matrix.stride), target.data,
      Integer(target.stride));
}

}  // namespace opdock::lapack
