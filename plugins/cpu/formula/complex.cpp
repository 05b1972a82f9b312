// Loops of the functions of complex numbers, one number at a time.
#include <cmath>
#include <complex>
#include <functional>
#include <numbers>

#include "plugins/cpu/formula/scalar_loop.hpp"

namespace opdock::cpu {
namespace {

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
std::complex<T> expm1(std::complex<T> x) {
  if (!(std::abs(x.real()) < 1)) {
    return std::exp(x) - T{1};
  }
  const T half_sine = std::sin(x.imag() / 2);
  return {(std::expm1(x.real()) * std::cos(x.imag())) - (2 * half_sine * half_sine),
          std::exp(x.real()) * std::sin(x.imag())};
}

template <class T>
std::complex<T> log1p(std::complex<T> x) {
  if (!(std::norm(x) < T{0.25})) {
    return std::log(x + T{1});
  }
  return {std::log1p((x.real() * (2 + x.real())) + (x.imag() * x.imag())) / 2,
          std::atan2(x.imag(), 1 + x.real())};
}

/// The whole part of the exponent is applied apart, since its product with ln 2 would round.
template <class T>
std::complex<T> exp2(std::complex<T> x) {
  const T whole = std::abs(x.real()) < 5000 ? std::trunc(x.real()) : 0;
  const auto rest = std::exp(std::complex<double>(x - whole) * std::numbers::ln2);
  const auto scale = [&](double part) {
    return static_cast<T>(std::ldexp(part, static_cast<int>(whole)));
  };
  return {scale(rest.real()), scale(rest.imag())};
}

template <class T>
Loop find_arithmetic(od_function function) {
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
    case OD_FN_REAL:
      return loop_of<T>([](T x) { return x.real(); });
    case OD_FN_IMAG:
      return loop_of<T>([](T x) { return x.imag(); });
    case OD_FN_EQUAL:
      return loop_of<T, T>(std::equal_to());
    case OD_FN_NE:
      return loop_of<T, T>(std::not_equal_to());
    default:
      return nullptr;
  }
}

template <class T, class Part = T::value_type>
Loop find_exponential(od_function function) {
  switch (function) {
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
    case OD_FN_EXP2:
      return loop_of<T>([](T x) { return exp2(x); });
    case OD_FN_EXPM1:
      return loop_of<T>([](T x) { return expm1(x); });
    case OD_FN_LOG1P:
      return loop_of<T>([](T x) { return log1p(x); });
    case OD_FN_LOG2:
      return loop_of<T>([](T x) { return std::log(x) * std::numbers::log2e_v<Part>; });
    case OD_FN_LOG10:
      return loop_of<T>([](T x) { return std::log(x) * std::numbers::log10e_v<Part>; });
    default:
      return nullptr;
  }
}

template <class T>
Loop find_trigonometric(od_function function) {
  switch (function) {
    case OD_FN_SIN:
      return loop_of<T>([](T x) { return std::sin(x); });
    case OD_FN_COS:
      return loop_of<T>([](T x) { return std::cos(x); });
    case OD_FN_TAN:
      return loop_of<T>([](T x) { return std::tan(x); });
    case OD_FN_ASIN:
      return loop_of<T>([](T x) { return std::asin(x); });
    case OD_FN_ACOS:
      return loop_of<T>([](T x) { return std::acos(x); });
    case OD_FN_ATAN:
      return loop_of<T>([](T x) { return std::atan(x); });
    case OD_FN_SINH:
      return loop_of<T>([](T x) { return std::sinh(x); });
    case OD_FN_COSH:
      return loop_of<T>([](T x) { return std::cosh(x); });
    case OD_FN_ASINH:
      return loop_of<T>([](T x) { return std::asinh(x); });
    case OD_FN_ACOSH:
      return loop_of<T>([](T x) { return std::acosh(x); });
    case OD_FN_ATANH:
      return loop_of<T>([](T x) { return std::atanh(x); });
    default:
      return nullptr;
  }
}

template <class T>
Loop find_complex(od_function function) {
  for (const auto find : {find_arithmetic<T>, find_exponential<T>, find_trigonometric<T>}) {
    if (const Loop loop = find(function)) {
      return loop;
    }
  }
  return nullptr;
}

}  // namespace

Loop find_complex_loop(od_function function, DType dtype) {
  if (function == OD_FN_COMPLEX && dtype == float64) {
    return loop_of<double, double>([](double x, double y) { return std::complex(x, y); });
  }
  if (dtype == complex64) {
    return find_complex<std::complex<float>>(function);
  }
  return dtype == complex128 ? find_complex<std::complex<double>>(function) : nullptr;
}

}  // namespace opdock::cpu
