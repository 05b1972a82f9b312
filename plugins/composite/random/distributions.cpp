#include <cmath>
#include <numbers>

#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/limits.hpp"
#include "plugins/composite/random/seeds.hpp"

namespace opdock::composites {
namespace {

Tensor unit_interval(const Shape& shape, DType dtype, Seed seed, int64_t stream = 0) {
  const Tensor drawn = ops::random_uniform(shape, widened(dtype), seed_argument(seed), stream);
  // Rounding to a half type could give 1.
  const double steps = std::ldexp(1.0, precision_of(dtype));
  return is_half(dtype) ? as(ops::floor(drawn * steps) / steps, dtype) : drawn;
}

/// Symmetric about 0, and never -1 or 1.
Tensor open_interval(const Shape& shape, DType dtype, Seed seed, int64_t stream = 0) {
  return ((unit_interval(shape, dtype, seed, stream) * 2) - 1) +
         std::ldexp(1.0, -precision_of(dtype));
}

Tensor unit_laplace(const Shape& shape, DType dtype, Seed seed) {
  const Tensor drawn = open_interval(shape, dtype, seed);
  return ops::copysign(ops::log1p(-ops::abs(drawn)), drawn);
}

/// `draw(dtype, stream)` gives real numbers, and each part of a complex one.
template <class Draw>
Tensor real_or_complex(DType dtype, const Draw& draw) {
  if (!is_floating(dtype) && !is_complex(dtype)) {
    fail(OD_INVALID_TYPE, "the result cannot be ", dtype, ": give a float or complex dtype");
  }
  const DType part = dtype == complex64 ? float32 : float64;
  return is_complex(dtype) ? ops::complex(draw(part, 0), draw(part, 1)) : draw(dtype, 0);
}

/// A distribution's two parameters, and the shape that they broadcast to with the one asked for.
struct Parameters {
  Parameters(const Shape& shape, const Operand& given_first, const Operand& given_second,
             std::optional<DType> wanted = {}) {
    const auto is_double = [](const Operand& each) {
      return each.tensor() && each.tensor().dtype() == float64;
    };
    dtype = wanted.value_or(is_double(given_first) || is_double(given_second) ? float64 : float32);
    const auto convert = [&](const Operand& each) {
      return each.tensor() ? as(each.tensor(), dtype) : single_value(each, dtype, "a parameter");
    };
    first = convert(given_first);
    second = convert(given_second);
    sizes = broadcast(shape.sizes(), broadcast(first.sizes(), second.sizes()));
  }

  DType dtype;
  Tensor first;
  Tensor second;
  Dims sizes;
};

Tensor draw_for_each(const Shape& shape, const Tensor& parameters, Distribution distribution,
                     Seed seed) {
  return ops::random_draw(ops::broadcast_to(parameters, shape.sizes().append(parameters.sizes())),
                          distribution, seed_argument(seed));
}

}  // namespace

Tensor rand(const Shape& size, std::optional<DType> dtype, Seed seed) {
  return real_or_complex(dtype.value_or(float32), [&](DType part, int64_t stream) {
    return unit_interval(size, part, seed, stream);
  });
}

Tensor randn(const Shape& size, std::optional<DType> dtype, Seed seed) {
  const DType result = dtype.value_or(float32);
  return real_or_complex(result, [&](DType part, int64_t stream) {
    // erfinv of a uniform number has variance 1/2, which is what each part of a complex number
    // needs.
    const Tensor drawn = ops::erfinv(open_interval(size, widened(part), seed, stream));
    return is_complex(result) ? drawn : as(drawn * std::numbers::sqrt2, part);
  });
}

Tensor rand_like(const Tensor& input, Seed seed, std::optional<DType> dtype) {
  return rand(input.sizes(), dtype.value_or(input.dtype()), seed);
}

Tensor randn_like(const Tensor& input, Seed seed, std::optional<DType> dtype) {
  return randn(input.sizes(), dtype.value_or(input.dtype()), seed);
}

Tensor randint(int64_t low, int64_t high, const Shape& size, Seed seed,
               std::optional<DType> dtype) {
  require(low < high, "low is ", low, ", which is not below high, ", high);
  require_integers_fit(low, high - 1, dtype.value_or(int64), "the integers");
  const Tensor steps =
      ops::random_integers(size, static_cast<uint64_t>(high - 1) - low, seed_argument(seed));
  return as(ops::cast(steps, int64) + low, dtype.value_or(int64));
}

Tensor randint_like(const Tensor& input, int64_t low, int64_t high, Seed seed,
                    std::optional<DType> dtype) {
  if (is_complex(dtype.value_or(input.dtype()))) {
    fail(OD_INVALID_TYPE, "the result cannot be ", input.dtype(), ": give a real dtype");
  }
  return randint(low, high, input.sizes(), seed, dtype.value_or(input.dtype()));
}

Tensor uniform(const Shape& shape, const Operand& minval, const Operand& maxval, Seed seed,
               DType dtype) {
  for (const auto& [bound, name] : {std::pair(minval, "minval"), std::pair(maxval, "maxval")}) {
    if (bound.tensor()) {
      require_values_fit(bound.tensor(), dtype, name);
    }
  }
  const Parameters bounds(shape, minval, maxval, dtype);
  const DType wide = dtype == int32 ? float64 : widened(dtype);
  const Tensor low = as(bounds.first, wide);
  const Tensor high = as(bounds.second, wide);
  ops::require_all(ops::logical_and(low < high, ops::isfinite(high - low)),
                   "minval must be below maxval, and a finite distance from it");
  const Tensor offset = unit_interval(bounds.sizes, wide, seed) * (high - low);
  const Tensor drawn = as(low + (dtype == int32 ? ops::floor(offset) : offset), dtype);
  // Rounding may reach the upper bound.
  return ops::where(drawn < bounds.second, drawn, bounds.first);
}

Tensor standard_normal(const Shape& shape, Seed seed) { return randn(shape, float32, seed); }

Tensor normal(const Shape& shape, const Operand& mean, const Operand& stddev, Seed seed) {
  const Parameters parameters(shape, mean, stddev);
  ops::require_all(parameters.second >= 0, "stddev must not be negative");
  return (randn(parameters.sizes, parameters.dtype, seed) * parameters.second) + parameters.first;
}

Tensor standard_laplace(const Shape& shape, Seed seed) {
  return unit_laplace(shape, float32, seed);
}

Tensor laplace(const Shape& shape, const Operand& mean, const Operand& lambda_param, Seed seed) {
  const Parameters parameters(shape, mean, lambda_param);
  ops::require_all(parameters.second >= 0, "lambda_param must not be negative");
  return (unit_laplace(parameters.sizes, parameters.dtype, seed) * parameters.second) +
         parameters.first;
}

Tensor gamma(const Shape& shape, const Operand& alpha, const Operand& beta, Seed seed) {
  const Parameters parameters(shape, alpha, beta);
  ops::require_all(ops::logical_and(parameters.first > 0, parameters.second > 0),
                   "alpha and beta must be positive");
  return draw_for_each({}, ops::broadcast_to(parameters.first, parameters.sizes),
                       Distribution::gamma, seed) /
         parameters.second;
}

Tensor random_gamma(const Shape& shape, const Tensor& alpha, Seed seed) {
  ops::require_all(alpha > 0, "alpha must be positive");
  return as(draw_for_each(shape, widen(alpha), Distribution::gamma, seed), alpha.dtype());
}

Tensor random_poisson(const Shape& shape, const Tensor& rate, Seed seed, DType dtype) {
  ops::require_all(ops::logical_and(rate >= 0, ops::isfinite(rate)),
                   "rate must be finite and not negative");
  const bool is_single =
      is_floating(rate.dtype()) && widened(rate.dtype()) == float32 && widened(dtype) == float32;
  const Tensor counts =
      draw_for_each(shape, as(rate, is_single ? float32 : float64), Distribution::poisson, seed);
  require_values_fit(counts, dtype, "a count that was drawn");
  return as(counts, dtype);
}

Tensor bernoulli(const Tensor& input, const Operand& p, Seed seed) {
  const Parameters parameters({}, p, 0);
  const Tensor chance = parameters.first;
  ops::require_all(ops::logical_and(chance >= 0, chance <= 1), "p must be from 0 to 1");
  return as(unit_interval(input.sizes(), parameters.dtype, seed) <
                ops::broadcast_to(chance, input.sizes()),
            input.dtype());
}

}  // namespace opdock::composites
