// The ways to compute a batch of matrix products.
#pragma once

#include <memory>

#include "plugins/cpu/linear/result.hpp"

namespace opdock::cpu {

/// The fastest of those below that applies.
std::unique_ptr<Method> prepare_product(Setup& setup, const Product& product,
                                        const Operands& operands);

/// Any product of float32 or float64.
std::unique_ptr<Method> prepare_gemm(Setup& setup, const Product& product,
                                     const Operands& operands);

/// A matrix and a vector of float32 or float64, read where they lie. Null if that is not the case.
std::unique_ptr<Method> prepare_gemv(Setup& setup, const Product& product,
                                     const Operands& operands);

/// Integers and complex numbers, without an epilogue.
std::unique_ptr<Method> prepare_plain_product(const Product& product, DType dtype);

/// Makes `Kind<float>` or `Kind<double>`.
template <template <class> class Kind, class... Arguments>
std::unique_ptr<Method> make_floating(DType dtype, Arguments&&... arguments) {
  if (dtype == float32) {
    return std::make_unique<Kind<float>>(std::forward<Arguments>(arguments)...);
  }
  return std::make_unique<Kind<double>>(std::forward<Arguments>(arguments)...);
}

template <class T>
Matrix<T> matrix_of(TensorView tensor, const Product& product, const MatrixStrides& strides,
                    int64_t index) {
  return {tensor.data<T>() + product.offset(strides, index), strides.row, strides.column};
}

}  // namespace opdock::cpu
