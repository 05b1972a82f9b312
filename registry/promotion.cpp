#include "registry/promotion.hpp"

#include <algorithm>

namespace opdock {
namespace {

/// Bools, integers, floats, complex numbers: a dtype gives way to any of a higher level.
int level_of(DType dtype) {
  if (dtype == bool_) {
    return 0;
  }
  if (is_integer(dtype)) {
    return 1;
  }
  return is_floating(dtype) ? 2 : 3;
}

DType wider(DType left, DType right) { return bits_of(left) >= bits_of(right) ? left : right; }

DType promote_integers(DType left, DType right) {
  if (class_of(left) == class_of(right)) {
    return wider(left, right);
  }
  const DType with_sign = is_signed(left) ? left : right;
  const DType without = is_signed(left) ? right : left;
  for (const DType holder : {int16, int32, int64}) {
    if (bits_of(holder) > bits_of(without)) {
      return wider(holder, with_sign);
    }
  }
  fail(OD_INVALID_TYPE, "no dtype holds both ", left, " and ", right, ": cast one of them");
}

DType with_scalar(DType dtype, const od_value& scalar, Promotion promotion) {
  const DType own = scalar_dtype(scalar);
  if (level_of(own) > level_of(dtype)) {
    // In float32, 2^24 + 1 would equal 2^24.
    const bool needs_digits =
        promotion == Promotion::exact && is_integer(dtype) && bits_of(dtype) >= 32;
    return promote(needs_digits ? float64 : dtype, own);
  }
  if (!is_integer(dtype) || holds_integer(dtype, scalar) || promotion == Promotion::wrapping) {
    return dtype;
  }
  if (promotion == Promotion::floating) {
    return float32;
  }
  if (promotion == Promotion::exact) {
    return promote(dtype, own);
  }
  fail(OD_OUT_OF_RANGE, describe(scalar), " does not fit ", dtype,
       ": cast the tensor to a wider dtype");
}

}  // namespace

DType scalar_dtype(const od_value& scalar) {
  switch (scalar.tag) {
    case OD_TAG_BOOL:
      return bool_;
    case OD_TAG_INT:
      return int64;
    case OD_TAG_UINT:
      return uint64;
    case OD_TAG_FLOAT:
      return float32;
    default:
      return complex64;
  }
}

bool holds_integer(DType dtype, const od_value& scalar) {
  const int64_t value = scalar.as.integer;
  if (scalar.tag == OD_TAG_UINT) {
    return dtype == uint64;
  }
  if (is_unsigned(dtype)) {
    return value >= 0 && (dtype == uint64 || value >> bits_of(dtype) == 0);
  }
  const int64_t above = value >> (bits_of(dtype) - 1);
  return above == 0 || above == -1;
}

bool is_same_kind_or_wider(DType target, DType source) {
  return level_of(target) >= level_of(source);
}

DType promote(DType left, DType right) {
  if (left == right) {
    return left;
  }
  if (class_of(left) == DTypeClass::storage || class_of(right) == DTypeClass::storage) {
    fail(OD_INVALID_TYPE, left, " and ", right, " cannot be mixed");
  }
  if (level_of(left) != level_of(right)) {
    const DType higher = level_of(left) > level_of(right) ? left : right;
    return is_complex(higher) && (left == float64 || right == float64) ? complex128 : higher;
  }
  if (is_integer(left)) {
    return promote_integers(left, right);
  }
  return is_half(left) && is_half(right) ? float32 : wider(left, right);
}

DType promote(Values operands, Promotion promotion) {
  DType dtype = OD_NO_DTYPE;
  for_each_tensor(operands, [&](const od_tensor* tensor) {
    dtype = dtype == OD_NO_DTYPE ? tensor->dtype : promote(dtype, tensor->dtype);
  });
  if (is_valid(dtype) && class_of(dtype) == DTypeClass::storage) {
    return dtype;
  }
  for_each_leaf(operands, [&](const od_value& leaf) {
    if (is_scalar(leaf)) {
      dtype = dtype == OD_NO_DTYPE ? scalar_dtype(leaf) : with_scalar(dtype, leaf, promotion);
    }
  });
  return promotion == Promotion::floating && is_valid(dtype) && level_of(dtype) < 2 ? float32
                                                                                    : dtype;
}

}  // namespace opdock
