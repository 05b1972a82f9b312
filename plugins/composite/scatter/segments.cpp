#include <limits>

#include "composites.hpp"
#include "plugins/composite/limits.hpp"
#include "plugins/composite/scatter/combining.hpp"

namespace opdock::composites {
namespace {

Scalar finite_extreme(DType dtype, bool is_highest) {
  if (is_floating(dtype)) {
    const double top = dtype == float16    ? 65504
                       : dtype == bfloat16 ? 0x1.fep127
                       : dtype == float32  ? std::numeric_limits<float>::max()
                                           : std::numeric_limits<double>::max();
    return is_highest ? top : -top;
  }
  return is_highest ? highest(dtype) : lowest(dtype);
}

/// Skipped slices go to one more segment, which is then dropped.
Tensor fold_segments(const Tensor& input, const Tensor& ids, int64_t count, const Scalar& start,
                     Combination how) {
  require(ids.rank() <= input.rank() && ids.sizes() == input.sizes().slice(0, ids.rank()),
          "segment_ids is ", ids.sizes(), ", which is not the start of the input's shape ",
          input.sizes());
  require(count < INT64_MAX, "there are too many segments");
  ops::require_all(ids < count, text("segment_ids must be below num_segments, which is ", count));
  const Tensor folded =
      combine_slices(ops::broadcast_to(ops::full({}, start, input.dtype()),
                                       spliced(input.sizes(), 0, ids.rank(), {count + 1})),
                     ops::maximum(ids, -1), input, 0, how);
  return ops::slice_axis(folded, 0, 0, count);
}

Tensor extreme_of_segments(const Tensor& input, const Tensor& ids, int64_t count, Combination how) {
  const bool is_min = how == Combination::min;
  const Scalar finite = finite_extreme(input.dtype(), is_min);
  if (!is_floating(input.dtype())) {
    return fold_segments(input, ids, count, finite, how);
  }
  // A segment that holds only infinities must not get the finite value of an empty one.
  const Tensor found = fold_segments(input, ids, count, is_min ? kInfinity : -kInfinity, how);
  const Tensor is_used =
      fold_segments(ops::ones(ids.sizes(), bool_), ids, count, false, Combination::max);
  return ops::where(ops::reshape(is_used, Dims{count}.append(Dims::filled(found.rank() - 1, 1))),
                    found, finite);
}

}  // namespace

Tensor unsorted_segment_sum(const Tensor& input_x, const Tensor& segment_ids,
                            int64_t num_segments) {
  return fold_segments(input_x, segment_ids, num_segments, 0, Combination::add);
}

Tensor unsorted_segment_prod(const Tensor& x, const Tensor& segment_ids, int64_t num_segments) {
  return fold_segments(x, segment_ids, num_segments, 1, Combination::mul);
}

Tensor unsorted_segment_max(const Tensor& x, const Tensor& segment_ids, int64_t num_segments) {
  return extreme_of_segments(x, segment_ids, num_segments, Combination::max);
}

Tensor unsorted_segment_min(const Tensor& x, const Tensor& segment_ids, int64_t num_segments) {
  return extreme_of_segments(x, segment_ids, num_segments, Combination::min);
}

Tensor sparse_segment_mean(const Tensor& x, const Tensor& indices, const Tensor& segment_ids) {
  require(indices.rank() == 1 && indices.sizes() == segment_ids.sizes(), "indices is ",
          indices.sizes(), " and segment_ids is ", segment_ids.sizes(),
          ": they must be vectors of one length");
  ops::require_all(segment_ids >= 0, "segment_ids must not be negative");
  ops::require_all(segment_ids < INT64_MAX, "there are too many segments");
  const Tensor count = ops::amax(as(segment_ids, int64), {}, false, -1) + 1;
  // With primitives alone, so that a graph knows the result's type before it knows the count.
  const auto sum_by_segment = [&](const Tensor& rows) {
    const Tensor zeros = ops::zeros(with_size(rows.sizes(), 0, 1), rows.dtype());
    return ops::scatter_along(ops::gather(zeros, ops::full(count, 0), 0), segment_ids, rows, 0,
                              Combination::add);
  };
  const Tensor sums = sum_by_segment(widen(ops::gather(x, indices, 0)));
  const Tensor ones = ops::ones(indices.sizes().append(Dims::filled(x.rank() - 1, 1)), int64);
  return as(sums / ops::maximum(sum_by_segment(ones), 1), x.dtype());
}

}  // namespace opdock::composites
