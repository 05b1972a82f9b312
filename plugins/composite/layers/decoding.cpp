#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

std::tuple<Tensor, Tensor, Tensor, Tensor> ctc_greedy_decoder(const Tensor& inputs,
                                                              const Tensor& sequence_length,
                                                              bool merge_repeated) {
  require_exact_rank(inputs, 3, "inputs");
  const int64_t steps = inputs.size(0);
  const int64_t batch = inputs.size(1);
  const int64_t blank = inputs.size(2) - 1;
  require(blank >= 0, "inputs has no classes");
  require_shape(sequence_length, {batch}, "sequence_length");
  ops::require_all(ops::logical_and(sequence_length >= 0, sequence_length <= steps),
                   text("sequence_length must be from 0 to ", steps));

  // From here on, each sequence is a row.
  const auto [all_peaks, all_classes] = ops::max(inputs, 2);
  const Tensor classes = ops::t(all_classes);
  const Tensor is_active = ops::iota(steps) < ops::expand_dims(sequence_length, 1);
  Tensor is_kept = ops::logical_and(is_active, ops::ne(classes, blank));
  if (merge_repeated) {
    const Tensor former = ops::cat({ops::full({batch, 1}, blank, int64), classes}, 1);
    is_kept = ops::logical_and(is_kept, ops::ne(classes, ops::slice_axis(former, 1, 0, steps)));
  }
  const Tensor counts = ops::cumsum(is_kept, 1);
  const Tensor places =
      ops::stack({ops::masked_select(ops::expand_dims(ops::iota(batch), 1), is_kept),
                  ops::masked_select(counts, is_kept) - 1},
                 1);
  const Tensor shape = ops::stack({ops::full({}, batch, int64), ops::amax(counts, {}, false, 0)});
  const Tensor scores = ops::sum(ops::where(is_active, widen(ops::t(all_peaks)), 0), 1, true);
  return {places, ops::masked_select(classes, is_kept), shape, as(0 - scores, inputs.dtype())};
}

}  // namespace opdock::composites
