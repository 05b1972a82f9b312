// The dtypes in which two sparse operands meet.
#pragma once

#include "plugins/composite/sparse/entries.hpp"

namespace opdock::composites {

/// The dtype that two tensors are promoted to.
inline DType common_dtype(const Tensor& left, const Tensor& right) {
  return left.dtype() == right.dtype()
             ? left.dtype()
             : (ops::zeros(0, left.dtype()) + ops::zeros(0, right.dtype())).dtype();
}

/// What the sparse primitives compute a result of `dtype` in. Narrower integers wrap alike.
inline DType working_dtype(DType dtype) { return is_integer(dtype) ? int64 : widened(dtype); }

inline DType common_index_dtype(const Tensor& left, const Tensor& right) {
  return left.dtype() == int64 ? int64 : right.dtype();
}

/// Calls `sparse_sum` or `sparse_product`.
template <class Primitive>
CSRTensor combine_matrices(Primitive primitive, const CSRTensor& left, const CSRTensor& right,
                           DType dtype) {
  const DType index = common_index_dtype(left.indices(), right.indices());
  const DType working = working_dtype(dtype);
  const auto [indptr, indices, values] =
      primitive(as(left.indptr(), index), as(left.indices(), index), as(left.values(), working),
                as(right.indptr(), index), as(right.indices(), index), as(right.values(), working));
  return CSRTensor::unchecked({indptr, indices, as(values, dtype)},
                              {left.sizes()[0], right.sizes()[1]});
}

}  // namespace opdock::composites
