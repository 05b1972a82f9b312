#include "plugins/device/spelling.hpp"

#include <bit>

#include "opdock/error.hpp"

namespace opdock::device {
namespace {

DType part_of(DType dtype) { return dtype == complex64 ? float32 : float64; }

/// A float32 that rounds to a half type as `value` would. Rounding twice could make a tie out of
/// what is none, so the first rounding is to odd.
std::string for_narrowing(const std::string& value, DType from) {
  if (from == float64) {
    return text("odd_from_f64(", value, ")");
  }
  if (is_integer(from) && bytes_of(from) > 2) {
    return text("odd_from_", is_signed(from) ? "i64(" : "u64(", value, ")");
  }
  return text("(f32)", value);
}

std::string saturated(const std::string& value, DType from, DType to) {
  const std::string lowest = extreme_literal(to, false);
  const std::string highest = extreme_literal(to, true);
  return text("SATURATE(", value, ", ", type_name(from), ", ", type_name(to), ", ", lowest, ", ",
              highest, ")");
}

}  // namespace

std::string type_name(DType dtype) {
  if (dtype == bfloat16) {
    return "bf16";
  }
  return text(name_of(dtype).front(), bits_of(dtype));
}

DType bits_dtype(DType dtype) {
  constexpr std::array kByLogarithm{uint8, uint16, uint32, uint64, complex128};
  return kByLogarithm[std::countr_zero(static_cast<uint64_t>(bytes_of(dtype)))];
}

std::string cast_expression(const std::string& value, DType from, DType to) {
  if (from == to) {
    return value;
  }
  if (is_half(from)) {
    return cast_expression(text("widen_", type_name(from), "(", value, ")"), float32, to);
  }
  if (is_complex(to)) {
    const auto part = [&](const char* name) {
      return cast_expression(text(value, name), part_of(from), part_of(to));
    };
    return text("make_", type_name(to), "(",
                is_complex(from) ? text(part(".real"), ", ", part(".imaginary"))
                                 : cast_expression(value, from, part_of(to)) + ", 0",
                ")");
  }
  if (is_complex(from)) {
    return to == bool_ ? text("(b8)(", value, ".real != 0 || ", value, ".imaginary != 0)")
                       : cast_expression(value + ".real", part_of(from), to);
  }
  if (to == bool_) {
    return text("(b8)(", value, " != 0)");
  }
  if (is_half(to)) {
    return text("narrow_", type_name(to), "(", for_narrowing(value, from), ")");
  }
  return is_floating(from) && is_integer(to) ? saturated(value, from, to)
                                             : text("(", type_name(to), ")", value);
}

std::string extreme_literal(DType dtype, bool highest) {
  if (is_floating(dtype)) {
    return text("(", type_name(dtype), highest ? ")" : ")-", "INFINITE");
  }
  const uint64_t ones = dtype == bool_ ? 1 : ~uint64_t{0} >> (64 - bits_of(dtype));
  const uint64_t top = is_signed(dtype) ? ones / 2 : ones;
  return text("(", type_name(dtype), ")0x", std::hex, highest ? top : ones - top, "UL");
}

}  // namespace opdock::device
