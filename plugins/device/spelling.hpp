// How dtypes and casts are written in the shared source.
#pragma once

#include <string>

#include "opdock/dtype.hpp"

namespace opdock::device {

/// As in "f32".
std::string type_name(DType dtype);

/// The dtype that code which only moves elements of this one uses.
DType bits_dtype(DType dtype);

/// An expression for `value` in another dtype, as OD_FN_CAST defines that.
std::string cast_expression(const std::string& value, DType from, DType to);

/// The lowest or the highest value of a dtype that is neither complex nor a half type.
std::string extreme_literal(DType dtype, bool highest);

}  // namespace opdock::device
