#include "tools/conformance/array.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>

#include "registry/promotion.hpp"

namespace opdock::conformance {
namespace {

constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";

template <class T>
T load(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof(value));
  return value;
}

template <class T>
void store(std::byte* place, T value) {
  std::memcpy(place, &value, sizeof(value));
}

double load_real(DType dtype, const std::byte* place) {
  switch (dtype) {
    case float16:
      return static_cast<float>(load<_Float16>(place));
    case bfloat16:
      return std::bit_cast<float>(uint32_t{load<uint16_t>(place)} << 16);
    case float32:
      return load<float>(place);
    default:
      return load<double>(place);
  }
}

void store_real(DType dtype, std::byte* place, double value) {
  if (dtype == float64) {
    store(place, value);
    return;
  }
  const auto single = static_cast<float>(is_half(dtype) ? Format::of(dtype).round(value) : value);
  if (dtype == float16) {
    store(place, static_cast<_Float16>(single));
  } else if (dtype == bfloat16) {
    store(place, static_cast<uint16_t>(std::bit_cast<uint32_t>(single) >> 16));
  } else {
    store(place, single);
  }
}

}  // namespace

Format Format::of(DType dtype) {
  switch (real_dtype(dtype)) {
    case float16:
      return {11, -14, 65504};
    case bfloat16:
      return {8, -126, 0x1.FEp127};
    case float32:
      return {24, -126, FLT_MAX};
    default:
      return {53, -1022, DBL_MAX};
  }
}

double Format::spacing(double value) const {
  return std::ldexp(1.0, std::clamp(std::ilogb(value), least_exponent, DBL_MAX_EXP) - digits + 1);
}

double Format::round(double value) const {
  if (!std::isfinite(value)) {
    return value;
  }
  const double step = spacing(value);
  const double rounded = std::nearbyint(value / step) * step;
  return std::abs(rounded) > largest ? std::copysign(INFINITY, value) : rounded;
}

Array::Array(DType dtype, const Dims& sizes)
    : dtype_(dtype), sizes_(sizes), count_(product(sizes)), bytes_(count_ * bytes_of(dtype)) {}

Array::Array(const Tensor& tensor) : Array(tensor.dtype(), tensor.sizes()) {
  const Tensor host = tensor.to("cpu");
  const auto* first = host.view().data<const std::byte>();
  const int64_t width = bytes_of(dtype_);
  for_each_offset(sizes_, host.strides(), [&](int64_t index, int64_t offset) {
    if (dtype_ == OD_STRING) {
      // The letters belong to the tensor, which this outlives.
      const auto string = load<od_string>(first + (offset * width));
      const bool is_known = kLetters.starts_with(std::string_view(string.bytes, string.size));
      set_integer(index, is_known ? static_cast<int64_t>(string.size) : -1);
    } else {
      std::memcpy(element(index), first + (offset * width), width);
    }
  });
}

Number Array::number(int64_t index) const {
  const DType part = real_dtype(dtype_);
  return {load_real(part, element(index)),
          is_complex(dtype_) ? load_real(part, element(index) + bytes_of(part)) : 0};
}

void Array::set_number(int64_t index, Number value) {
  const DType part = real_dtype(dtype_);
  store_real(part, element(index), value.real());
  if (is_complex(dtype_)) {
    store_real(part, element(index) + bytes_of(part), value.imag());
  }
}

int64_t Array::integer(int64_t index) const {
  if (dtype_ == OD_STRING) {
    return static_cast<int64_t>(load<od_string>(element(index)).size);
  }
  int64_t value = 0;
  std::memcpy(&value, element(index), bytes_of(dtype_));
  const int spare = is_signed(dtype_) ? 64 - bits_of(dtype_) : 0;
  return (value << spare) >> spare;
}

void Array::set_integer(int64_t index, int64_t value) {
  if (dtype_ == OD_STRING) {
    store(element(index), od_string{kLetters.data(), static_cast<size_t>(value) % kLetters.size()});
  } else {
    value = dtype_ == bool_ ? value & 1 : value;
    std::memcpy(element(index), &value, bytes_of(dtype_));
  }
}

std::string Array::describe(int64_t index) const {
  if (!is_inexact(dtype_)) {
    return dtype_ == uint64 ? text(static_cast<uint64_t>(integer(index))) : text(integer(index));
  }
  const int digits = real_dtype(dtype_) == float64 ? 17 : 9;
  const Number value = number(index);
  return is_complex(dtype_)
             ? fmt::format("{:.{}g}{:+.{}g}j", value.real(), digits, value.imag(), digits)
             : fmt::format("{:.{}g}", value.real(), digits);
}

Dims Array::position(int64_t index) const {
  Dims position = sizes_;
  for (int axis = sizes_.size() - 1; axis >= 0; index /= sizes_[axis--]) {
    position[axis] = index % sizes_[axis];
  }
  return position;
}

}  // namespace opdock::conformance
