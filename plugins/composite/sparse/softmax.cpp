#include "composites.hpp"
#include "plugins/composite/limits.hpp"
#include "plugins/composite/sparse/entries.hpp"

namespace opdock::composites {

CSRTensor csr_softmax(const CSRTensor& logits, DType dtype) {
  require_matrix(logits, "logits");
  const Tensor rows = ops::csr_rows(logits);
  const auto over_row = [&](const Tensor& values, double start, Combination how) {
    const Tensor starts = ops::full(logits.sizes()[0], start, values.dtype());
    return ops::gather(ops::scatter_along(starts, rows, values, 0, how), rows, 0);
  };
  const Tensor values = as(logits.values(), logits.dtype() == float64 ? float64 : widened(dtype));
  const Tensor powers = ops::exp(values - over_row(values, -kInfinity, Combination::max));
  return logits.with_values(as(powers / over_row(powers, 0, Combination::add), dtype));
}

}  // namespace opdock::composites
