// Whole quotients of scalars, and their remainders.
#pragma once

#include <cmath>
#include <concepts>

#include "opdock/c/formula.h"
#include "opdock/error.hpp"

namespace opdock::cpu {

template <class T>
bool overshoots(T remainder, T divisor) {
  return std::is_signed_v<T> && remainder != 0 && (remainder < T{0}) != (divisor < T{0});
}

/// `kFunction` is truncate_div, floor_divide, fmod or floor_mod.
template <od_function kFunction, std::integral T>
T divide(T x, T y) {
  constexpr bool kGivesRemainder = kFunction == OD_FN_FMOD || kFunction == OD_FN_FLOOR_MOD;
  if (y == 0) {
    fail(OD_DIVISION_BY_ZERO, "integer division of ", +x, " by zero");
  }
  // The most negative number over -1 wraps, where the processor would trap.
  if (std::is_signed_v<T> && y == static_cast<T>(-1)) {
    return kGivesRemainder ? T{0} : static_cast<T>(0 - static_cast<uint64_t>(x));
  }
  const bool steps_down = (kFunction == OD_FN_FLOOR_DIVIDE || kFunction == OD_FN_FLOOR_MOD) &&
                          overshoots(static_cast<T>(x % y), y);
  return static_cast<T>(kGivesRemainder ? (x % y) + (y * T{steps_down}) : (x / y) - T{steps_down});
}

/// The quotient goes by the exact remainder, since x / y may round up to an integer: 1 // 0.1 is 9.
template <od_function kFunction, std::floating_point T>
T divide(T x, T y) {
  const T remainder = std::fmod(x, y);
  if constexpr (kFunction == OD_FN_FMOD) {
    return remainder;
  } else if constexpr (kFunction == OD_FN_FLOOR_MOD) {
    return std::copysign(overshoots(remainder, y) ? remainder + y : remainder, y);
  } else {
    const T nearly = ((x - remainder) / y) - (overshoots(remainder, y) ? 1 : 0);
    if (y == 0 || nearly == 0) {
      return y == 0 ? x / y : std::copysign(T{0}, x / y);
    }
    return std::floor(nearly) + (nearly - std::floor(nearly) > T{0.5} ? 1 : 0);
  }
}

}  // namespace opdock::cpu
