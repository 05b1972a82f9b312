#include <limits>

#include "composites.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {

Tensor attention(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& bias,
                 double scale, bool is_causal) {
  require(query.rank() == 4 && key.rank() == 4 && value.rank() == 4,
          "query, key and value must be [batch, heads, length, features]");
  require(key.size(0) == query.size(0) && key.size(3) == query.size(3) && key.size(1) > 0 &&
              query.size(1) % key.size(1) == 0,
          "key is ", key.sizes(), ", which does not suit query's shape ", query.sizes());
  require(value.sizes().slice(0, 3) == key.sizes().slice(0, 3), "value is ", value.sizes(),
          " and key is ", key.sizes(), ": only their features may differ");
  const Dims each{query.size(0), query.size(1), query.size(2)};
  // The queries that share a key are the rows of one product.
  const Dims shared{key.size(0), key.size(1), query.size(1) / key.size(1) * query.size(2)};
  const auto as_rows = [](const Tensor& tensor, Dims rows) {
    return ops::reshape(tensor, rows.append(Dims{tensor.size(3)}));
  };

  const Tensor products =
      ops::matmul(as_rows(widen(query), shared), ops::transpose(widen(key), {0, 1, 3, 2}));
  Tensor scores = as_rows(products * scale, each);
  if (bias) {
    scores = scores + ops::broadcast_to(bias, scores.sizes());
  }
  if (is_causal) {
    scores = ops::where(ops::expand_dims(ops::iota(query.size(2)), 1) < ops::iota(key.size(2)),
                        -std::numeric_limits<double>::infinity(), scores);
  }
  const Tensor means = ops::matmul(as_rows(ops::softmax(scores, -1), shared), widen(value));
  return as(as_rows(means, each), query.dtype());
}

}  // namespace opdock::composites
