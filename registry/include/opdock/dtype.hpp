#pragma once

#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <ostream>
#include <string_view>

#include "opdock/c/types.h"

namespace opdock {

using DType = od_dtype;

inline constexpr DType bool_ = OD_BOOL;  // NOLINT(readability-identifier-naming): as in Python
inline constexpr DType int8 = OD_INT8;
inline constexpr DType int16 = OD_INT16;
inline constexpr DType int32 = OD_INT32;
inline constexpr DType int64 = OD_INT64;
inline constexpr DType uint8 = OD_UINT8;
inline constexpr DType uint16 = OD_UINT16;
inline constexpr DType uint32 = OD_UINT32;
inline constexpr DType uint64 = OD_UINT64;
inline constexpr DType float16 = OD_FLOAT16;
inline constexpr DType bfloat16 = OD_BFLOAT16;
inline constexpr DType float32 = OD_FLOAT32;
inline constexpr DType float64 = OD_FLOAT64;
inline constexpr DType complex64 = OD_COMPLEX64;
inline constexpr DType complex128 = OD_COMPLEX128;

/// `storage` dtypes can be held and viewed, and take no part in arithmetic or promotion.
enum class DTypeClass : uint8_t {
  boolean,
  signed_integer,
  unsigned_integer,
  floating,
  complex,
  storage
};

struct DTypeInfo {
  std::string_view name;
  int bits;
  DTypeClass kind;
};

inline constexpr std::array<DTypeInfo, OD_STRING + 1> kDTypes{{
    {"unknown", 0, DTypeClass::storage},
    {"bool", 8, DTypeClass::boolean},
    {"int8", 8, DTypeClass::signed_integer},
    {"int16", 16, DTypeClass::signed_integer},
    {"int32", 32, DTypeClass::signed_integer},
    {"int64", 64, DTypeClass::signed_integer},
    {"uint8", 8, DTypeClass::unsigned_integer},
    {"uint16", 16, DTypeClass::unsigned_integer},
    {"uint32", 32, DTypeClass::unsigned_integer},
    {"uint64", 64, DTypeClass::unsigned_integer},
    {"float16", 16, DTypeClass::floating},
    {"bfloat16", 16, DTypeClass::floating},
    {"float32", 32, DTypeClass::floating},
    {"float64", 64, DTypeClass::floating},
    {"complex64", 64, DTypeClass::complex},
    {"complex128", 128, DTypeClass::complex},
    {"float8_e4m3fn", 8, DTypeClass::storage},
    {"float8_e4m3fnuz", 8, DTypeClass::storage},
    {"float8_e5m2", 8, DTypeClass::storage},
    {"float8_e5m2fnuz", 8, DTypeClass::storage},
    {"float8_e8m0", 8, DTypeClass::storage},
    {"float4_e2m1", 4, DTypeClass::storage},
    {"int4", 4, DTypeClass::storage},
    {"uint4", 4, DTypeClass::storage},
    {"int2", 2, DTypeClass::storage},
    {"uint2", 2, DTypeClass::storage},
    {"string", 8 * sizeof(od_string), DTypeClass::storage},
}};

constexpr bool is_valid(DType dtype) { return dtype > OD_NO_DTYPE && dtype <= OD_STRING; }
constexpr std::string_view name_of(DType dtype) {
  return kDTypes[is_valid(dtype) ? dtype : 0].name;
}
constexpr int bits_of(DType dtype) { return kDTypes[dtype].bits; }
/// Zero for the sub-byte dtypes.
constexpr int64_t bytes_of(DType dtype) { return bits_of(dtype) / 8; }
constexpr DTypeClass class_of(DType dtype) { return kDTypes[dtype].kind; }
constexpr bool is_signed(DType dtype) { return class_of(dtype) == DTypeClass::signed_integer; }
constexpr bool is_unsigned(DType dtype) { return class_of(dtype) == DTypeClass::unsigned_integer; }
constexpr bool is_integer(DType dtype) { return is_signed(dtype) || is_unsigned(dtype); }
constexpr bool is_floating(DType dtype) { return class_of(dtype) == DTypeClass::floating; }
constexpr bool is_complex(DType dtype) { return class_of(dtype) == DTypeClass::complex; }
constexpr bool is_half(DType dtype) { return dtype == float16 || dtype == bfloat16; }

/// The dtype in which arithmetic on `dtype` is done: float32 for the half types.
constexpr DType widened(DType dtype) { return is_half(dtype) ? float32 : dtype; }

/// The dtype whose name is `name`, in any letter case; otherwise OD_NO_DTYPE.
constexpr DType find_dtype(std::string_view name) {
  const auto same = [](char given, char lower) {
    return (given >= 'A' && given <= 'Z' ? given - 'A' + 'a' : given) == lower;
  };
  for (size_t index = 1; index < kDTypes.size(); ++index) {
    if (std::ranges::equal(name, kDTypes[index].name, same)) {
      return static_cast<DType>(index);
    }
  }
  return OD_NO_DTYPE;
}

/// The dtype of a C++ type. Specialise it for your own half types.
template <class T>
inline constexpr DType dtype_of = OD_NO_DTYPE;
template <>
inline constexpr DType dtype_of<bool> = bool_;
template <>
inline constexpr DType dtype_of<int8_t> = int8;
template <>
inline constexpr DType dtype_of<int16_t> = int16;
template <>
inline constexpr DType dtype_of<int32_t> = int32;
template <>
inline constexpr DType dtype_of<int64_t> = int64;
template <>
inline constexpr DType dtype_of<uint8_t> = uint8;
template <>
inline constexpr DType dtype_of<uint16_t> = uint16;
template <>
inline constexpr DType dtype_of<uint32_t> = uint32;
template <>
inline constexpr DType dtype_of<uint64_t> = uint64;
template <>
inline constexpr DType dtype_of<float> = float32;
template <>
inline constexpr DType dtype_of<double> = float64;
template <>
inline constexpr DType dtype_of<std::complex<float>> = complex64;
template <>
inline constexpr DType dtype_of<std::complex<double>> = complex128;

}  // namespace opdock

inline std::ostream& operator<<(std::ostream& stream, od_dtype dtype) {
  return stream << opdock::name_of(dtype);
}
