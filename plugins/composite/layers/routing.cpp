// Sending tokens to experts, and bringing them back.
#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/limits.hpp"

namespace opdock::composites {
namespace {

/// Each row of `rows` is added to the token that its index names.
Tensor unpermute_padded(const Tensor& rows, const Tensor& indices, const Tensor& probs,
                        const std::optional<std::vector<int64_t>>& restore_shape) {
  require(restore_shape && (*restore_shape)[1] == rows.size(1),
          "padded_mode needs restore_shape, as [tokens, ", rows.size(1), "]");
  require(indices.count() == rows.size(0) && (!probs || probs.count() == rows.size(0)),
          "sorted_indices and probs need one element for each of the ", rows.size(0), " rows");
  const Tensor terms = probs ? widen(rows) * ops::reshape(probs, {rows.size(0), 1}) : widen(rows);
  return ops::scatter_along(virtual_zeros(*restore_shape, terms.dtype()), ops::reshape(indices, -1),
                            terms, 0, Combination::add);
}

}  // namespace

std::tuple<Tensor, Tensor> moe_token_permute(const Tensor& tokens, const Tensor& indices,
                                             std::optional<int64_t> num_out_tokens,
                                             bool padded_mode) {
  require_exact_rank(tokens, 2, "tokens");
  const Tensor flat = ops::reshape(indices, -1);
  if (padded_mode) {
    require(!num_out_tokens, "padded_mode drops no tokens, so it takes no num_out_tokens");
    ops::require_all(flat >= 0, "indices must not be negative");
    return {ops::gather(tokens, flat, 0), narrow_indices(flat, tokens.size(0))};
  }
  require((indices.rank() == 1 || indices.rank() == 2) && indices.size(0) == tokens.size(0),
          "indices is ", indices.sizes(), ", and needs a row for each of the ", tokens.size(0),
          " tokens");
  const int64_t count = flat.count();
  const int64_t choices = indices.rank() == 1 ? 1 : std::max<int64_t>(indices.size(1), 1);
  const Tensor order = std::get<1>(ops::stable_sort(flat, 0));
  const Tensor kept = ops::slice_axis(order, 0, 0, num_out_tokens.value_or(count));
  const Tensor places =
      ops::scatter_along(virtual_zeros({count}, int64), order, ops::iota(count), 0);
  return {ops::gather(tokens, ops::floor_divide(kept, choices), 0), narrow_indices(places, count)};
}

Tensor moe_token_unpermute(const Tensor& permuted_tokens, const Tensor& sorted_indices,
                           const Tensor& probs, bool padded_mode,
                           const std::optional<std::vector<int64_t>>& restore_shape) {
  require_exact_rank(permuted_tokens, 2, "permuted_tokens");
  ops::require_all(sorted_indices >= 0, "sorted_indices must not be negative");
  const DType dtype = permuted_tokens.dtype();
  if (padded_mode) {
    return as(unpermute_padded(permuted_tokens, sorted_indices, probs, restore_shape), dtype);
  }
  require_exact_rank(sorted_indices, 1, "sorted_indices");
  const int64_t count = sorted_indices.size(0);
  const int64_t kept = permuted_tokens.size(0);
  const int64_t width = permuted_tokens.size(1);
  Tensor rows;
  if (kept < count) {
    // Dropped tokens come back as zeros.
    ops::require_all(sorted_indices < count, text("sorted_indices must be below ", count));
    rows = ops::gather(ops::cat({permuted_tokens, virtual_zeros({1, width}, dtype)}, 0),
                       ops::minimum(sorted_indices, kept), 0);
  } else {
    rows = ops::gather(permuted_tokens, sorted_indices, 0);
  }
  if (!probs) {
    return rows;
  }
  require(probs.rank() == 2 && probs.count() == count, "probs is ", probs.sizes(),
          ", and must be a matrix of ", count, " elements");
  const Tensor choices = ops::reshape(rows, probs.sizes().append(Dims{width}));
  return as(ops::sum(widen(choices) * ops::expand_dims(probs, 2), 1), dtype);
}

}  // namespace opdock::composites
