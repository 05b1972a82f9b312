#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/limits.hpp"

namespace opdock::composites {
namespace {

/// For each slice along an axis, whether it differs from the one before it.
Tensor starts_run(const Tensor& input, int64_t axis) {
  Tensor differs = ops::ne(ops::slice_axis(input, axis, 1), ops::slice_axis(input, axis, 0, -1));
  if (input.rank() > 1) {
    Dims others = Dims::range(0, input.rank());
    others.erase(axis);
    differs = ops::any(differs, others);
  }
  return ops::cat({ops::ones(std::min<int64_t>(input.size(axis), 1), bool_), differs});
}

/// For each flag, the number of the last true one up to it.
Tensor numbering(const Tensor& flags) { return ops::cumsum(flags, 0) - 1; }

}  // namespace

std::tuple<Tensor, Tensor> unique(const Tensor& input) {
  const Tensor flat = ops::reshape(input, -1);
  const auto [sorted, order] = ops::stable_sort(flat);
  const Tensor starts = starts_run(sorted, 0);
  // The sort is stable, so each run starts with its first occurrence.
  const Tensor firsts = ops::gather(order, true_places(starts), 0);
  const Tensor is_first = ops::index_fill(ops::zeros(flat.sizes(), bool_), 0, firsts, true);
  Tensor ranks = ops::gather(numbering(is_first), firsts, 0);
  ranks = input.dtype() == int64 ? ranks : narrow_indices(ranks, ranks.view().count());
  const Tensor inverse = ops::scatter_along(virtual_zeros(flat.sizes(), ranks.dtype()), order,
                                            ops::gather(ranks, numbering(starts), 0), 0);
  return {ops::gather(flat, true_places(is_first), 0), ops::reshape(inverse, input.sizes())};
}

std::tuple<Tensor, Tensor> unique_with_pad(const Tensor& x, const Scalar& pad_num) {
  require_vector(x, "x");
  const auto [values, indices] = unique(x);
  const Tensor padded = ops::cat({values, ops::full(x.sizes(), pad_num, x.dtype())});
  return {ops::slice_axis(padded, 0, 0, x.size(0)), indices};
}

std::tuple<Tensor, Tensor, Tensor> unique_consecutive(const Tensor& input, bool return_inverse,
                                                      bool return_counts,
                                                      std::optional<int64_t> dim) {
  const bool is_flat = !dim || input.rank() == 0;
  const Tensor slices = is_flat ? ops::reshape(input, -1) : input;
  const int64_t axis = dim.value_or(0);
  const Tensor starts = starts_run(slices, axis);
  const Tensor firsts = true_places(starts);
  return {ops::gather(slices, firsts, axis),
          return_inverse ? ops::reshape(numbering(starts), is_flat ? input.sizes() : starts.sizes())
                         : Tensor(),
          return_counts ? ops::diff(firsts, 1, 0, {}, ops::full(1, slices.size(axis))) : Tensor()};
}

}  // namespace opdock::composites
