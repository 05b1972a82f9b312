// Loops of the base functions that have no vector form: those of complex numbers, of integer
// division and powers, and the rarer casts.
#include <cmath>
#include <complex>
#include <functional>
#include <utility>

#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/formula/loop.hpp"

namespace opdock::cpu {
namespace {

/// The loop of a function of one element of each of `In`.
template <class... In, class Function>
Loop loop_of(Function /*function*/) {
  return [](const Operand* operands, Target output, int64_t count) {
    [&]<size_t... kIndices>(std::index_sequence<kIndices...>) {
      const std::tuple data{static_cast<const In*>(operands[kIndices].data)...};
      const std::array steps{int64_t{operands[kIndices].repeats ? 0 : 1}...};
      for (int64_t index = 0; index < count; ++index) {
        static_cast<std::invoke_result_t<Function, In...>*>(output.data)[index] =
            Function()(std::get<kIndices>(data)[index * steps[kIndices]]...);
      }
    }(std::index_sequence_for<In...>());
  };
}

template <class T>
T truncated_quotient(T x, T y) {
  if (y == 0) {
    fail(OD_DIVISION_BY_ZERO, "integer division of ", +x, " by zero");
  }
  // The most negative number over -1 wraps, where the processor would trap.
  if (std::is_signed_v<T> && y == static_cast<T>(-1)) {
    return static_cast<T>(0 - static_cast<uint64_t>(x));
  }
  return static_cast<T>(x / y);
}

template <std::integral T>
T floored_quotient(T x, T y) {
  const T quotient = truncated_quotient(x, y);
  if constexpr (std::is_signed_v<T>) {
    return static_cast<T>((x < 0) != (y < 0) && quotient * y != x ? quotient - 1 : quotient);
  }
  return quotient;
}

/// Goes by the exact remainder, since x / y may round up to an integer: 1 // 0.1 is 9.
template <std::floating_point T>
T floored_quotient(T x, T y) {
  if (y == 0) {
    return x / y;
  }
  const T remainder = std::fmod(x, y);
  const bool overshoots = remainder != 0 && (remainder < 0) != (y < 0);
  const T nearly = ((x - remainder) / y) - (overshoots ? 1 : 0);
  return nearly == 0 ? std::copysign(T{0}, x / y)
                     : std::floor(nearly) + (nearly - std::floor(nearly) > T{0.5} ? 1 : 0);
}

template <class T>
T repeated_product(T base, uint64_t exponent) {
  T result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) {
      result *= base;
    }
  }
  return result;
}

template <std::integral T>
T power(T base, T exponent) {
  if (std::cmp_less(exponent, 0)) {
    if (base == 0) {
      fail(OD_DIVISION_BY_ZERO, "the integer 0 cannot be raised to the power ", +exponent);
    }
    if (base != 1 && std::cmp_not_equal(base, -1)) {
      return 0;
    }
  }
  return static_cast<T>(
      repeated_product(static_cast<uint64_t>(base), static_cast<uint64_t>(exponent)));
}

/// Small whole powers are multiplied out, so that i^2 is exactly -1 and 0^0 is 1.
template <class T>
std::complex<T> power(std::complex<T> base, std::complex<T> exponent) {
  constexpr T kMostFactors = 100;
  const T factors = std::abs(exponent.real());
  if (exponent.imag() != 0 || factors != std::floor(factors) || factors > kMostFactors) {
    return std::pow(base, exponent);
  }
  const std::complex<T> product = repeated_product(base, static_cast<uint64_t>(factors));
  return exponent.real() < 0 ? T{1} / product : product;
}

template <class T>
std::complex<T> sigmoid(std::complex<T> x) {
  const std::complex<T> decay = std::exp(x.real() < 0 ? x : -x);
  return (x.real() < 0 ? decay : T{1}) / (T{1} + decay);
}

template <class T>
Loop find_real(od_function function) {
  if (function == OD_FN_FLOOR_DIVIDE) {
    return loop_of<T, T>([](T x, T y) { return floored_quotient(x, y); });
  }
  if constexpr (std::is_integral_v<T>) {
    if (function == OD_FN_TRUNCATE_DIV) {
      return loop_of<T, T>([](T x, T y) { return truncated_quotient(x, y); });
    }
    if (function == OD_FN_POW) {
      return loop_of<T, T>([](T x, T y) { return power(x, y); });
    }
  }
  return nullptr;
}

template <class T>
Loop find_complex(od_function function) {
  switch (function) {
    case OD_FN_WHERE:
      return loop_of<bool, T, T>([](bool condition, T x, T y) { return condition ? x : y; });
    case OD_FN_ADD:
      return loop_of<T, T>(std::plus());
    case OD_FN_SUB:
      return loop_of<T, T>(std::minus());
    case OD_FN_MUL:
      return loop_of<T, T>(std::multiplies());
    case OD_FN_DIV:
      return loop_of<T, T>(std::divides());
    case OD_FN_POW:
      return loop_of<T, T>([](T x, T y) { return power(x, y); });
    case OD_FN_NEG:
      return loop_of<T>(std::negate());
    case OD_FN_ABS:
      return loop_of<T>([](T x) { return std::abs(x); });
    case OD_FN_SQRT:
      return loop_of<T>([](T x) { return std::sqrt(x); });
    case OD_FN_EXP:
      return loop_of<T>([](T x) { return std::exp(x); });
    case OD_FN_LOG:
      return loop_of<T>([](T x) { return std::log(x); });
    case OD_FN_TANH:
      return loop_of<T>([](T x) { return std::tanh(x); });
    case OD_FN_SIGMOID:
      return loop_of<T>([](T x) { return sigmoid(x); });
    case OD_FN_EQUAL:
      return loop_of<T, T>(std::equal_to());
    case OD_FN_NE:
      return loop_of<T, T>(std::not_equal_to());
    default:
      return nullptr;
  }
}

}  // namespace

Loop find_scalar_loop(od_function function, DType dtype) {
  return visit_dtype(dtype, [&]<class T>() -> Loop {
    if constexpr (is_complex(dtype_of<T>)) {
      return find_complex<T>(function);
    } else if constexpr (is_half(dtype_of<T>) || std::is_same_v<T, bool>) {
      return nullptr;
    } else {
      return find_real<T>(function);
    }
  });
}

Loop find_scalar_cast_loop(DType to, DType from) {
  return visit_dtype(to, [&]<class To>() {
    return visit_dtype(
        from, []<class From>() { return loop_of<From>([](From x) { return convert<To>(x); }); });
  });
}

}  // namespace opdock::cpu
