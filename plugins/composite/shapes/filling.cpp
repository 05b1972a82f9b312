#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/lists.hpp"

namespace opdock::composites {

Tensor ones(const Shape& shape, std::optional<DType> dtype) {
  return ops::full(shape, 1, dtype.value_or(float32));
}

Tensor zeros(const Shape& size, std::optional<DType> dtype) {
  return ops::full(size, 0, dtype.value_or(float32));
}

Tensor fill(DType type, const Shape& shape, const Operand& value) {
  return value.tensor()
             ? ops::copy(ops::broadcast_to(single_value(value, type, "the value"), shape))
             : ops::full(shape, Scalar(value.value()), type);
}

Tensor full_like(const Tensor& input, const Operand& fill_value, std::optional<DType> dtype) {
  return fill(dtype.value_or(input.dtype()), input.sizes(), fill_value);
}

Tensor ones_like(const Tensor& input, std::optional<DType> dtype) {
  return full_like(input, 1, dtype);
}

Tensor zeros_like(const Tensor& input, std::optional<DType> dtype) {
  return full_like(input, 0, dtype);
}

Tensor eye(int64_t n, std::optional<int64_t> m, std::optional<DType> dtype) {
  const Tensor zeros = virtual_zeros({n, m.value_or(n)}, dtype.value_or(float32));
  return ops::diagonal_scatter(zeros, ops::ones(std::min(n, zeros.size(1)), dtype));
}

Tensor one_hot(const Tensor& indices, int64_t depth, const Operand& on_value,
               const Operand& off_value, int64_t axis) {
  const auto single = [](const Operand& value, const char* name) {
    return value.tensor() ? single_value(value, value.tensor().dtype(), name) : Tensor();
  };
  const Tensor on = single(on_value, "on_value");
  const Tensor off = single(off_value, "off_value");
  const Tensor is_hot = ops::equal(ops::expand_dims(as(indices, int64), axis),
                                   positions(depth, axis, indices.rank() + 1));
  return ops::where(is_hot, on ? Operand(on) : on_value, off ? Operand(off) : off_value);
}

Tensor sequence_mask(const Tensor& lengths, std::optional<int64_t> maxlen) {
  const Tensor wide =
      as(lengths.dtype() == uint64 ? ops::minimum(lengths, INT64_MAX) : lengths, int64);
  const Tensor places = maxlen ? ops::iota(*maxlen) : ops::iota(ops::amax(wide, {}, false, 0));
  return places < ops::expand_dims(wide, -1);
}

Tensor scalar_to_tensor(const Scalar& input_x, DType dtype) {
  return ops::full({}, input_x, dtype);
}

Tensor tuple_to_array(const Any& input_x) {
  const od_value list = input_x.value();
  const auto values = reals_in(list, "input_x") | std::views::transform(real_of);
  const bool has_float = std::ranges::count(items_of(list), OD_TAG_FLOAT, &od_value::tag) > 0;
  const auto fits = [](double value) { return value >= INT32_MIN && value <= INT32_MAX; };
  if (!has_float && !std::ranges::all_of(values, fits)) {
    fail(OD_OUT_OF_RANGE, "input_x has an integer that does not fit int32");
  }
  return ops::cast(Tensor::from(values, {list.count}), has_float ? float32 : int32);
}

Scalar scalar_cast(const Scalar& input_x, DType input_y) {
  const od_value number = input_x.value();
  if (number.tag == OD_TAG_COMPLEX) {
    fail(OD_INVALID_TYPE, "input_x must be a real number");
  }
  const double value = real_of(number);
  if (input_y != int64) {
    return input_y == bool_ ? Scalar(value != 0) : Scalar(value);
  }
  if (number.tag <= OD_TAG_INT) {
    return number.as.integer;
  }
  if (std::isnan(value) || value < -0x1p63 || value >= 0x1p63) {
    fail(OD_OUT_OF_RANGE, value, " does not fit int64");
  }
  return static_cast<int64_t>(value);
}

}  // namespace opdock::composites
