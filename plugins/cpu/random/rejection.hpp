// One attempt at a draw, from the four words of a block. It gives nothing if it is rejected.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>

namespace opdock::cpu {

/// Neither 0 nor 1.
inline double open_unit(uint32_t word) { return (word + 0.5) * 0x1p-32; }

/// Marsaglia and Tsang's method. A shape below 1 is drawn as one more, and then scaled.
inline std::optional<double> try_gamma(double shape, const uint32_t* words) {
  if (!(shape > 0) || std::isinf(shape)) {
    return shape >= 0 ? shape : NAN;
  }
  const double mode = (shape < 1 ? shape + 1 : shape) - (1.0 / 3);
  const double normal = std::sqrt(-2 * std::log(open_unit(words[0]))) *
                        std::cos(static_cast<float>(2 * std::numbers::pi * open_unit(words[1])));
  const double root = 1 + (normal / std::sqrt(9 * mode));
  const double cube = root * root * root;
  const double square = normal * normal;
  const double chance = open_unit(words[2]);
  if (root <= 0 || (chance >= 1 - (0.0331 * square * square) &&
                    std::log(chance) >= (square / 2) + (mode * (1 - cube + std::log(cube))))) {
    return std::nullopt;
  }
  return mode * cube * (shape < 1 ? std::pow(open_unit(words[3]), 1 / shape) : 1);
}

/// The logarithm of Poisson's probability of `count`, in a form that does not cancel at large
/// rates.
inline double log_poisson(double count, double rate) {
  if (count < 16) {
    return (count * std::log(rate)) - rate - std::log(std::tgamma(count + 1));
  }
  const double stirling = (1 / (12 * count)) - (1 / (360 * count * count * count));
  return (count - rate) - (count * std::log1p((count - rate) / rate)) -
         (std::log(2 * std::numbers::pi * count) / 2) - stirling;
}

/// By inversion at low rates, and otherwise by Hörmann's transformed rejection.
inline std::optional<double> try_poisson(double rate, const uint32_t* words) {
  if (!(rate > 0) || std::isinf(rate)) {
    return rate >= 0 ? rate : NAN;
  }
  const double first = open_unit(words[0]) + ((open_unit(words[2]) - 0.5) * 0x1p-32);
  if (rate < 10) {
    double count = 0;
    double term = std::exp(-rate);
    double rest = first - term;
    while (rest > 0 && term > 0) {
      term *= rate / ++count;
      rest -= term;
    }
    return term > 0 ? std::optional(count) : std::nullopt;
  }
  const double spread = 0.931 + (2.53 * std::sqrt(rate));
  const double bend = -0.059 + (0.02483 * spread);
  const double offset = first - 0.5;
  const double margin = 0.5 - std::abs(offset);
  const double chance = open_unit(words[1]);
  const double count = std::floor((((2 * bend / margin) + spread) * offset) + rate + 0.43);
  if (margin >= 0.07 && chance <= 0.9277 - (3.6224 / (spread - 2))) {
    return count;
  }
  const double hat = (1.1239 + (1.1328 / (spread - 3.4))) / ((bend / (margin * margin)) + spread);
  return count >= 0 && std::log(chance * hat) <= log_poisson(count, rate) ? std::optional(count)
                                                                          : std::nullopt;
}

}  // namespace opdock::cpu
