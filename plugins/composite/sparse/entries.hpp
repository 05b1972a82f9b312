// Where a sparse tensor's entries lie. In a graph their number may be kUnknown, which is passed on.
#pragma once

#include "opdock/operators.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

inline int64_t length_of(const Tensor& tensor) { return tensor.view().size(0); }

/// `least`, or int64 if that cannot count to each of `bounds`.
inline DType index_dtype(DType least, const Dims& bounds) {
  const auto is_large = [](int64_t bound) { return bound >= INT32_MAX; };
  return least == int64 || std::ranges::any_of(bounds, is_large) ? int64 : int32;
}

/// The coordinates of each entry, a vector for each axis.
inline std::vector<Tensor> coordinates_of(const COOTensor& tensor) {
  std::vector<Tensor> columns(tensor.sizes().size());
  for (size_t axis = 0; axis < columns.size(); ++axis) {
    columns[axis] = ops::index_axis(tensor.indices(), 1, axis);
  }
  return columns;
}

inline std::vector<Tensor> coordinates_of(const CSRTensor& tensor) {
  return {ops::csr_rows(tensor), tensor.indices()};
}

/// The inverse of `coordinates_of`.
inline Tensor joined_coordinates(std::vector<Tensor> coordinates, DType dtype) {
  for (Tensor& coordinate : coordinates) {
    coordinate = ops::expand_dims(as(coordinate, dtype), 1);
  }
  return ops::cat(coordinates, 1);
}

/// Row-major positions in the leading axes of `sizes`. One of size 1 takes any coordinate.
inline Tensor positions_in(const Dims& sizes, const std::vector<Tensor>& coordinates) {
  product(sizes);  // It refuses a shape whose positions would overflow.
  Tensor positions;
  for (size_t axis = 0; axis < coordinates.size(); ++axis) {
    if (sizes[axis] != 1) {
      const Tensor coordinate = as(coordinates[axis], int64);
      positions = positions ? (positions * sizes[axis]) + coordinate : coordinate;
    }
  }
  return positions ? positions : virtual_zeros({length_of(coordinates.front())}, int64);
}

/// Whether the step that has run shows that no flag is set. A trace cannot tell.
inline bool is_none_set(const Tensor& flags) { return length_of(ops::argwhere(flags)) == 0; }

inline bool rises(const Tensor& positions) {
  return is_none_set(ops::slice_axis(positions, 0, 1) <= ops::slice_axis(positions, 0, 0, -1));
}

/// The indptr for entries that are in order of their `rows`.
inline Tensor row_bounds(const Tensor& rows, int64_t count) {
  return ops::search_sorted(rows, ops::iota(count + 1, rows.dtype()));
}

template <class Sparse>
void require_matrix(const Sparse& tensor, std::string_view name) {
  require(tensor.sizes().size() == 2, name, " must be a matrix, and its shape is ", tensor.sizes());
}

}  // namespace opdock::composites
