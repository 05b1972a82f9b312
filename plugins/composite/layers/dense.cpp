// Fully connected layers, and what usually stands beside them.
#include <cmath>

#include "composites.hpp"
#include "plugins/composite/layers/channels.hpp"

namespace opdock::composites {
namespace {

Tensor with_bias(const Tensor& output, const Tensor& bias, const Dims& features) {
  if (!bias) {
    return output;
  }
  require(bias.rank() == 0 || bias.sizes() == features, "bias must be 0-d or have shape ", features,
          ", not ", bias.sizes());
  return output + bias;
}

void check_lookup(const Tensor& input, const Tensor& weight, std::optional<int64_t> padding_idx) {
  require_exact_rank(weight, 2, "weight");
  const int64_t rows = weight.size(0);
  if (padding_idx && (*padding_idx < -rows || *padding_idx >= rows)) {
    fail(OD_OUT_OF_RANGE, "padding_idx is ", *padding_idx, ", and weight has ", rows, " rows");
  }
  ops::require_all(input >= 0, "input must not be negative");
}

}  // namespace

Tensor bias_add(const Tensor& input_x, const Tensor& bias) {
  require_rank(input_x, 2, "input_x");
  return as(input_x + per_channel(bias, input_x, "bias"), input_x.dtype());
}

Tensor dense(const Tensor& input, const Tensor& weight, const Tensor& bias) {
  require_rank(input, 1, "input");
  require((weight.rank() == 1 || weight.rank() == 2) && input.size(-1) == weight.size(-1),
          "weight is ", weight.sizes(), ", which does not suit input's shape ",
          input.view().sizes());
  const Tensor product = ops::matmul(input, ops::swapaxes(weight, 0, -1));
  return with_bias(product, bias, weight.sizes().slice(0, weight.rank() - 1));
}

Tensor bidense(const Tensor& input1, const Tensor& input2, const Tensor& weight,
               const Tensor& bias) {
  require_rank(input1, 1, "input1");
  require_exact_rank(weight, 3, "weight");
  const Dims batch = input1.sizes().slice(0, input1.rank() - 1);
  require_shape(input1, Dims(batch).append(Dims{weight.size(1)}), "input1");
  require_shape(input2, Dims(batch).append(Dims{weight.size(2)}), "input2");
  const Tensor forms =
      ops::einsum("...i,oij,...j->...o", {widen(input1), widen(weight), widen(input2)});
  return as(with_bias(forms, bias, {weight.size(0)}), input1.dtype());
}

Tensor flatten(const Tensor& input, MemoryOrder order, int64_t start_dim, int64_t end_dim) {
  const int rank = std::max(input.rank(), 1);
  const bool is_default = rank == 1 && start_dim == 1 && end_dim == -1;
  const int64_t first = is_default ? 0 : distinct_axes(Dims{start_dim}, rank, "start_dim")[0];
  const int64_t last = distinct_axes(Dims{end_dim}, rank, "end_dim")[0];
  require(first <= last, "start_dim is axis ", first, ", which comes after end_dim, axis ", last);
  if (input.rank() == 0) {
    return ops::expand_dims(input, 0);
  }
  const Dims reversed = Dims::range(0, rank) | std::views::reverse;
  const Tensor source = order == MemoryOrder::F ? ops::transpose(input, reversed) : input;
  const Dims sizes = source.view().sizes();
  return ops::reshape(source,
                      spliced(sizes, first, last + 1, {product(sizes.slice(first, last + 1))}));
}

Tensor embedding(const Tensor& input, const Tensor& weight, std::optional<int64_t> padding_idx,
                 std::optional<double> /*max_norm*/, double /*norm_type*/,
                 bool /*scale_grad_by_freq*/) {
  check_lookup(input, weight, padding_idx);
  return ops::gather(weight, input, 0);
}

Tensor renormed_embeddings(const Tensor& input, const Tensor& weight,
                           std::optional<int64_t> padding_idx, std::optional<double> max_norm,
                           double norm_type, bool /*scale_grad_by_freq*/) {
  check_lookup(input, weight, padding_idx);
  require(max_norm >= 0, "max_norm must be at least 0");
  require(!std::isnan(norm_type), "norm_type must not be NaN");
  const Tensor indices = ops::reshape(input, -1);
  // A norm that overflowed would turn its row into zeros.
  const Tensor rows = as(ops::gather(weight, indices, 0), float64);
  const Tensor norms = ops::norm(rows, norm_type, 1, true);
  const Tensor scaled = rows * ops::where(norms > *max_norm, *max_norm / (norms + 1e-7), 1);
  return ops::scatter_along(weight, indices, as(scaled, weight.dtype()), 0);
}

}  // namespace opdock::composites
