// The C++ type of each dtype, and conversion between them as `cast` defines it.
#pragma once

#include <hwy/base.h>

#include <cmath>
#include <complex>
#include <limits>
#include <type_traits>

#include "opdock/value.hpp"

namespace opdock {
template <>
inline constexpr DType dtype_of<hwy::float16_t> = float16;
template <>
inline constexpr DType dtype_of<hwy::bfloat16_t> = bfloat16;
}  // namespace opdock

namespace opdock::cpu {

/// Calls `body.operator()<T>()` for the one of `Types` whose dtype is `dtype`.
template <class First, class... Rest, class Body>
decltype(auto) visit_among(DType dtype, Body&& body) {
  if (dtype == dtype_of<First>) {
    return std::forward<Body>(body).template operator()<First>();
  }
  if constexpr (sizeof...(Rest) == 0) {
    fail(OD_FAILED, "the manifest declares ", dtype, " for a kernel that lacks it");
  } else {
    return visit_among<Rest...>(dtype, std::forward<Body>(body));
  }
}

/// The same among bool and all the numbers.
template <class Body>
decltype(auto) visit_dtype(DType dtype, Body&& body) {
  return visit_among<float, double, int64_t, int32_t, bool, hwy::float16_t, hwy::bfloat16_t, int8_t,
                     int16_t, uint8_t, uint16_t, uint32_t, uint64_t, std::complex<float>,
                     std::complex<double>>(dtype, std::forward<Body>(body));
}

/// The same among the integers and the types `More`.
template <class... More, class Body>
decltype(auto) visit_integers_and(DType dtype, Body&& body) {
  return visit_among<More..., int64_t, int32_t, int16_t, int8_t, uint64_t, uint32_t, uint16_t,
                     uint8_t>(dtype, std::forward<Body>(body));
}

/// The same among the unsigned integers and the types `More`.
template <class... More, class Body>
decltype(auto) visit_unsigned_and(DType dtype, Body&& body) {
  return visit_among<More..., uint64_t, uint32_t, uint16_t, uint8_t>(dtype,
                                                                     std::forward<Body>(body));
}

template <class Body>
decltype(auto) visit_floats(DType dtype, Body&& body) {
  return visit_among<float, double, hwy::float16_t, hwy::bfloat16_t>(dtype,
                                                                     std::forward<Body>(body));
}

/// The dtype that code which only moves bits uses for elements of this size.
constexpr DType bits_dtype(int64_t bytes) {
  switch (bytes) {
    case 1:
      return uint8;
    case 2:
      return uint16;
    case 4:
      return uint32;
    case 8:
      return uint64;
    default:
      return complex128;
  }
}

/// For code to which the sign of an integer makes no difference. Bools become bytes.
constexpr DType without_sign(DType dtype) {
  return is_integer(dtype) || dtype == bool_ ? bits_dtype(bytes_of(dtype)) : dtype;
}

constexpr DType bool_as_byte(DType dtype) { return dtype == bool_ ? uint8 : dtype; }

/// The type in which arithmetic on T is done.
template <class T>
using Widened = std::conditional_t<is_half(dtype_of<T>), float, T>;

/// A double that rounds to a half type as `value` does. The bits of a 64-bit integer that a double
/// lacks are folded into one, since rounding them could make a tie out of what is none.
template <class T>
double for_rounding(T value) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
    constexpr T kDropped = (T{1} << 11) - 1;
    if (std::abs(static_cast<double>(value)) >= 0x1p53 && (value & kDropped) != 0) {
      value = (value & ~kDropped) | (kDropped + 1);
    }
  }
  return static_cast<double>(value);
}

template <class To, class From>
To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (is_half(dtype_of<From>)) {
    return convert<To>(hwy::ConvertScalarTo<float>(value));
  } else if constexpr (std::is_same_v<To, bool>) {
    return value != From{};
  } else if constexpr (is_complex(dtype_of<From>)) {
    if constexpr (is_complex(dtype_of<To>)) {
      return To(value);
    } else {
      return convert<To>(value.real());
    }
  } else if constexpr (is_complex(dtype_of<To>)) {
    return To(convert<typename To::value_type>(value));
  } else if constexpr (is_half(dtype_of<To>)) {
    return hwy::ConvertScalarTo<To>(for_rounding(value));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    using Limits = std::numeric_limits<To>;
    if (value >= static_cast<From>(Limits::max())) {
      return Limits::max();
    }
    return std::isnan(value) ? To{}
                             : static_cast<To>(std::max(value, static_cast<From>(Limits::min())));
  } else {
    return static_cast<To>(value);
  }
}

/// A scalar argument as an element.
template <class T>
T element_of(const od_value& scalar) {
  switch (scalar.tag) {
    case OD_TAG_FLOAT:
      return convert<T>(scalar.as.real);
    case OD_TAG_COMPLEX:
      return convert<T>(std::complex(scalar.as.parts[0], scalar.as.parts[1]));
    case OD_TAG_UINT:
      return convert<T>(static_cast<uint64_t>(scalar.as.integer));
    default:
      return convert<T>(scalar.as.integer);
  }
}

}  // namespace opdock::cpu
