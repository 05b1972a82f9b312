#pragma once

#include <vector>

#include "opdock/value.hpp"

namespace opdock::device {

constexpr int64_t divide_up(int64_t count, int64_t unit) { return (count + unit - 1) / unit; }

/// Some axes that several operands move along together.
struct Axes {
  Dims sizes;
  std::vector<Dims> strides{};  // For each operand.

  int64_t count() const { return product(sizes); }
  /// These of the axes, in this order.
  Axes only(const Dims& axes) const;
  Axes without(const Dims& axes) const;
  /// In the order in which one operand lies in memory.
  Axes ordered_by(size_t operand) const;
  /// The same walk over as few axes as can be, and at least one.
  Axes merged() const;
  /// An operand's stride along the last axis.
  int64_t step(size_t operand) const { return strides[operand].back(); }
};

}  // namespace opdock::device
