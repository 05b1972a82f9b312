// Naming axes, and the shapes that follow from them.
#pragma once

#include <string_view>

#include "opdock/ops.hpp"

namespace opdock::composites {

/// A list of axes without negative ones. None may come twice.
template <class Axes>
Dims distinct_axes(const Axes& given, int rank, std::string_view name) {
  Dims axes;
  for (const int64_t axis : given) {
    if (axis < -rank || axis >= rank) {
      fail(OD_OUT_OF_RANGE, name, " has axis ", axis, ", and the tensor has ", rank, " axes");
    }
    const int64_t position = axis < 0 ? axis + rank : axis;
    require(!axes.contains(position), name, " names axis ", position, " twice");
    axes.push_back(position);
  }
  return axes;
}

inline void require_rank(const Tensor& tensor, int least, std::string_view name) {
  require(tensor.rank() >= least, name, " must have at least ", least,
          least == 1 ? " axis" : " axes", ", and its shape is ", tensor.view().sizes());
}

inline void require_vector(const Tensor& tensor, std::string_view name) {
  require(tensor.rank() == 1, name, " must be a vector, and its shape is ", tensor.view().sizes());
}

/// A vector, or a 0-d tensor as a vector of one element.
inline Tensor as_vector(const Tensor& tensor, std::string_view name) {
  const Tensor vector = tensor.rank() == 0 ? ops::expand_dims(tensor, 0) : tensor;
  require_vector(vector, name);
  return vector;
}

inline void require_exact_rank(const Tensor& tensor, int rank, std::string_view name) {
  require(tensor.rank() == rank, name, " must have ", rank, rank == 1 ? " axis" : " axes",
          ", and its shape is ", tensor.view().sizes());
}

inline void require_shape(const Tensor& tensor, const Dims& sizes, std::string_view name) {
  require(tensor.sizes() == sizes, name, " must have shape ", sizes, ", not ", tensor.sizes());
}

inline Dims with_size(Dims sizes, int64_t axis, int64_t size) {
  sizes[axis] = size;
  return sizes;
}

/// `sizes` with `replacement` in place of the axes from `first` to before `last`.
inline Dims spliced(const Dims& sizes, int64_t first, int64_t last, const Dims& replacement) {
  return sizes.slice(0, first).append(replacement).append(sizes.from(last));
}

/// For positions below `count`: int32 where that leaves room for sums of a few.
constexpr DType position_dtype(int64_t count) { return count < (1 << 29) ? int32 : int64; }

/// 0, 1, 2... along one of `rank` axes.
inline Tensor positions(int64_t count, int64_t axis, int rank) {
  return ops::reshape(ops::iota(count, position_dtype(count)),
                      Dims{count}.append(Dims::filled(rank - axis - 1, 1)));
}

/// The input's first elements along each axis but `axis`, as many as `sizes` has.
inline Tensor covered_by(Tensor input, const Dims& sizes, int64_t axis) {
  for (int other = 0; other < input.rank(); ++other) {
    if (other != axis && sizes[other] < input.size(other)) {
      input = ops::slice_axis(input, other, 0, sizes[other]);
    }
  }
  return input;
}

/// The indices at which a vector is true.
inline Tensor true_places(const Tensor& flags) { return ops::squeeze(ops::argwhere(flags), 1); }

/// Zeros that take no memory.
inline Tensor virtual_zeros(const Dims& sizes, DType dtype) {
  return ops::broadcast_to(ops::zeros({}, dtype), sizes);
}

}  // namespace opdock::composites
