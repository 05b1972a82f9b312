// How derivatives pass through formulas, views and primitives.
#pragma once

#include "core/taylor/series.hpp"
#include "registry/schema.hpp"

namespace opdock::core::taylor {

/// A call that has run, and whose first result is a tensor of floats or complex numbers.
struct Step {
  const Schema& op;
  Values args;  // Canonical.
  Values results;
  int order;
  /// Any operand's jet. That of a constant has only nulls after its value.
  std::function<Jet(od_tensor*)> jet_of;

  Tensor result() const { return Tensor::retain(results[0].as.tensor); }
};

/// The jet of the first result, each entry in its shape. It throws if the op has no rule.
Jet differentiate(const Step& step);

}  // namespace opdock::core::taylor
