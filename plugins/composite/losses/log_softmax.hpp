#pragma once

#include "plugins/composite/limits.hpp"

namespace opdock::composites {

/// Turns any of the logits along an axis into its log-probability, so that a loss stores only those
/// that it needs.
class LogSoftmax {
 public:
  LogSoftmax(const Tensor& logits, int64_t axis)
      : peak_(widen(
            ops::amax(logits, axis, true, logits.view().count() == 0 ? -kInfinity : Scalar()))),
        log_sum_(ops::log(ops::sum(ops::exp(widen(logits) - peak_), axis, true))) {}

  // Adding the sum to a large peak first would round it away.
  Tensor operator()(const Tensor& logits) const { return (widen(logits) - peak_) - log_sum_; }

 private:
  Tensor peak_;
  Tensor log_sum_;
};

}  // namespace opdock::composites
