#pragma once

#include "opdock/ops.hpp"

namespace opdock::composites {

/// A norm's `ord`.
struct NormOrder {
  enum class Kind : uint8_t { unspecified, number, frobenius, nuclear };

  NormOrder(const Any& given, std::string_view name);

  /// Whether it is a number of this magnitude.
  bool is(double magnitude) const { return kind == Kind::number && std::abs(power) == magnitude; }

  Kind kind = Kind::unspecified;
  double power = 2;
};

/// Over the last two axes, in float32 or float64.
Tensor matrix_norm(const Tensor& input, const NormOrder& order);

}  // namespace opdock::composites
