// Attention over int8 operands, and to an int8 result.
#pragma once

#include "plugins/composite/attention/problem.hpp"

namespace opdock::composites {

/// An int8 cache stands for (cache + offset) * scale.
struct CacheScale {
  /// Gives the tensors four axes that broadcast to [batch, heads, length, features], after checks.
  CacheScale shaped(const Tensor& cache, int64_t batch, std::string_view name) const;

  Tensor scale{};
  Tensor offset{};
  /// 0 for one value or one for each channel, and 1 for one for each token.
  int64_t mode = 0;
};

/// MindSpore's factors for an int8 query and an int8 result, in the order of their use.
struct Quantization {
  /// The query as floats, whose products with the keys are the scores before `scale`.
  Tensor real_query(const Tensor& query) const;
  /// The result, from the output of attention with that query.
  Tensor result(const Tensor& output, DType query) const;

  Tensor product_scale{};
  Tensor weight_scale{};
  Tensor sum_scale{};
  Tensor result_scale{};
  Tensor result_offset{};
};

/// The scales are `shaped`, and as long as the keys. The output is in the dtype of the computation.
Attended attend_scaled(AttentionProblem problem, const CacheScale& key, const CacheScale& value);

}  // namespace opdock::composites
