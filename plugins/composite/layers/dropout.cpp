#include "composites.hpp"
#include "plugins/composite/limits.hpp"
#include "plugins/composite/random/seeds.hpp"
#include "plugins/composite/windows.hpp"

namespace opdock::composites {
namespace {

/// The elements along the last `shared` axes are dropped together.
Tensor drop(const Tensor& input, double p, bool training, int shared, Seed seed = {}) {
  require(p >= 0 && p <= 1, "p must be from 0 to 1, not ", p);
  if (!training) {
    return input;
  }
  if (p == 0) {
    return ops::copy(input);
  }
  const int first = input.rank() - shared;
  const Dims sizes = input.view().sizes().slice(0, first).append(Dims::filled(shared, 1));
  const Tensor is_kept = ops::random_uniform(sizes, float32, seed_argument(seed)) >= p;
  const Tensor wide = is_integer(input.dtype()) ? as(input, float64) : widen(input);
  const Tensor scaled = wide * (p < 1 ? 1 / (1 - p) : 0);
  if (is_integer(input.dtype())) {
    require_values_fit(scaled, input.dtype(), "input / (1 - p)");
    ops::require_all(ops::abs(scaled) < 0x1p53, "input / (1 - p) is too large to be exact");
  }
  return as(ops::where(is_kept, scaled, 0), input.dtype());
}

Tensor drop_channels(const Tensor& input, double p, bool training, int spatial) {
  require_channels(input, spatial, "input");
  return drop(input, p, training, spatial);
}

}  // namespace

Tensor dropout(const Tensor& input, double p, bool training, Seed seed) {
  return drop(input, p, training, 0, seed);
}

Tensor dropout1d(const Tensor& input, double p, bool training) {
  return drop_channels(input, p, training, 1);
}

Tensor dropout2d(const Tensor& input, double p, bool training) {
  return drop_channels(input, p, training, 2);
}

Tensor dropout3d(const Tensor& input, double p, bool training) {
  return drop_channels(input, p, training, 3);
}

}  // namespace opdock::composites
