// Adding up windows that overlap: the transpose of taking them.
#pragma once

#include "opdock/operators.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/windows.hpp"

namespace opdock::composites {

/// Along each axis, cell j of window i lies at `i * stride + j * dilation - begin`.
struct Overlap {
  Dims window;
  Dims stride;
  Dims dilation;
  Dims begin;

  /// How many places `count` windows span.
  int64_t span(int axis, int64_t count) const {
    const int64_t starts = product({std::max<int64_t>(count - 1, 0), stride[axis]});
    const int64_t cells = product({window[axis] - 1, dilation[axis]});
    require(std::max({starts, cells, std::abs(begin[axis])}) < INT64_MAX / 8,
            "the padded image is too large");
    return starts + cells + 1;
  }

  /// `columns` is [planes, cells of a window, windows], and the result is [planes, sizes...]. The
  /// axes are summed one after another, and what lies outside `sizes` is dropped.
  Tensor summed(const Tensor& columns, const Dims& counts, const Dims& sizes) const {
    const int axes = sizes.size();
    Dims order{0};
    Dims paired{columns.size(0)};
    for (int axis = 0; axis < axes; ++axis) {
      order.append(Dims{1 + axis, 1 + axes + axis});
      paired.push_back(product({window[axis], counts[axis]}));
    }
    const Tensor split =
        ops::reshape(widen(columns), Dims{paired[0]}.append(window).append(counts));
    Tensor sums = ops::reshape(ops::transpose(split, order), paired);
    for (int axis = 0; axis < axes; ++axis) {
      const int64_t first = std::max<int64_t>(begin[axis], 0);
      const int64_t shift = first - begin[axis];
      require(sizes[axis] < INT64_MAX / 2, "the image is too large");
      const int64_t length = std::max(shift + span(axis, counts[axis]), first + sizes[axis]);
      const Tensor cells = ops::expand_dims(ops::iota(window[axis]), 1) * dilation[axis];
      const Tensor places = (ops::iota(counts[axis]) * stride[axis]) + cells + shift;
      sums = ops::scatter_along(virtual_zeros(with_size(sums.sizes(), 1, length), sums.dtype()),
                                ops::reshape(places, places.count()), sums, 1, Combination::add);
      sums = ops::movedim(ops::slice_axis(sums, 1, first, first + sizes[axis]), 1, -1);
    }
    return as(ops::reshape(ops::reshape(sums, sums.count()), sums.sizes()), columns.dtype());
  }

  /// The same for all the windows that fit an image of `sizes`, with `end` more places after it.
  Tensor folded(const Tensor& columns, const Dims& sizes, const Dims& end) const {
    Dims counts;
    for (int axis = 0; axis < sizes.size(); ++axis) {
      require(std::max(sizes[axis], end[axis]) < INT64_MAX / 4, "the padded image is too large");
      const int64_t room = sizes[axis] + end[axis] - span(axis, 1) + begin[axis];
      require(room >= 0, "a patch of ", window, " does not fit an image of ", sizes);
      counts.push_back((room / stride[axis]) + 1);
    }
    require(columns.size(2) == product(counts), "an image of ", sizes, " has ", product(counts),
            " patches, and the input has ", columns.size(2));
    return summed(columns, counts, sizes);
  }
};

}  // namespace opdock::composites
