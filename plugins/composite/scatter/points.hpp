// The forms that indices take, brought to those of `gather` and `scatter_along`.
#pragma once

#include "plugins/composite/axes.hpp"

namespace opdock::composites {

/// Points, whose coordinates lie along the last axis of `given`, as indices of rows. The input's
/// first `batch` axes stay as they are.
struct Points {
  Points(const Tensor& input, const Tensor& given, int64_t batch = 0) {
    require_rank(given, static_cast<int>(batch) + 1, "indices");
    const Dims sizes = input.sizes();
    const int64_t end = batch + given.size(-1);
    require(end <= sizes.size(), "each point has ", given.size(-1),
            " coordinates, which is too many for shape ", sizes);
    const Dims bounds = sizes.slice(batch, end);
    rows = ops::reshape(input, spliced(sizes, batch, end, {product(bounds)}));
    if (bounds.empty()) {
      indices = ops::zeros(given.sizes().slice(0, given.rank() - 1), int64);
    } else {
      indices = bounds.size() == 1 ? ops::index_axis(given, -1, 0)
                                   : ops::flat_index(ops::unbind(given, -1), bounds);
    }
  }

  Tensor rows;
  Tensor indices;
};

/// For indices that each name one element along `axis`.
inline void require_within(const Tensor& indices, const Tensor& input, int64_t axis) {
  const auto fits = [&](int64_t other) {
    return other == axis || indices.size(other) <= input.size(other);
  };
  require(indices.rank() == input.rank() && std::ranges::all_of(Dims::range(0, input.rank()), fits),
          "the indices are ", indices.view().sizes(), ": they need as many axes as the input, ",
          input.view().sizes(), ", and may be larger only along axis ", axis);
}

}  // namespace opdock::composites
