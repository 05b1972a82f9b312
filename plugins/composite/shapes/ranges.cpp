#include <cmath>

#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/limits.hpp"

namespace opdock::composites {
namespace {

/// A number itself, or the one that a tensor holds.
od_value number_in(const Operand& operand, std::string_view name) {
  const Tensor tensor = operand.tensor();
  if (tensor ? is_complex(tensor.dtype()) : operand.value().tag == OD_TAG_COMPLEX) {
    fail(OD_INVALID_TYPE, name, " must be real");
  }
  if (!tensor) {
    require(operand.value().tag != OD_TAG_UINT, name, " does not fit int64");
    return operand.value();
  }
  if (tensor.is_symbolic()) {
    fail(OD_NOT_KNOWN, name, " is not known until the graph runs");
  }
  const Using outside_any_trace(tensor.context().on_current_stream());
  if (tensor.dtype() == uint64) {
    require(single_value(operand, uint64, name).item<uint64_t>() <= INT64_MAX, name,
            " does not fit int64");
  }
  return is_floating(tensor.dtype()) ? to_value(single_value(operand, float64, name).item<double>())
                                     : to_value(single_value(operand, int64, name).item<int64_t>());
}

int64_t count_integers(int64_t start, int64_t end, int64_t step) {
  if (start == end || (end > start) != (step > 0)) {
    return 0;
  }
  const uint64_t distance = static_cast<uint64_t>(std::max(start, end)) - std::min(start, end);
  const uint64_t stride = step < 0 ? 0 - static_cast<uint64_t>(step) : step;
  return static_cast<int64_t>(std::min<uint64_t>(((distance - 1) / stride) + 1, INT64_MAX));
}

int64_t count_reals(double start, double end, double step) {
  require(std::isfinite(start) && std::isfinite(end) && std::isfinite(step),
          "start, end and step must be finite");
  return static_cast<int64_t>(std::clamp(std::ceil((end - start) / step), 0.0, 0x1p62));
}

/// The terms lie between the first and the last.
void require_terms_fit(const od_value& first, const od_value& step, int64_t count, bool is_whole,
                       DType dtype) {
  if (is_whole) {
    const auto last = static_cast<int64_t>(first.as.integer +
                                           (static_cast<uint64_t>(count - 1) * step.as.integer));
    require_integers_fit(std::min(first.as.integer, last), std::max(first.as.integer, last), dtype,
                         "the terms");
    return;
  }
  const double last = real_of(first) + (static_cast<double>(count - 1) * real_of(step));
  require_values_fit(on_current_device(Tensor::from(std::array{real_of(first), last}, {2})), dtype,
                     "a term");
}

Tensor stepping(const Operand& start, const Operand& end, const Operand& step,
                std::optional<DType> dtype, int64_t most) {
  const std::array numbers{number_in(start, "start"), number_in(end, "end"),
                           number_in(step, "step")};
  const auto& [first, last, stride] = numbers;
  require(real_of(stride) != 0, "step must not be 0");
  const bool is_whole = std::ranges::count(numbers, OD_TAG_FLOAT, &od_value::tag) == 0;
  const int64_t count = is_whole
                            ? count_integers(first.as.integer, last.as.integer, stride.as.integer)
                            : count_reals(real_of(first), real_of(last), real_of(stride));
  require(count <= most, "the result has ", count, " elements, and maxlen is ", most);
  const DType result = dtype.value_or(is_whole ? int64 : float32);
  if (count > 0 && is_integer(result)) {
    require_terms_fit(first, stride, count, is_whole, result);
  }
  if (real_of(first) == 0 && real_of(stride) == 1 && bits_of(result) >= 32 &&
      !is_unsigned(result)) {
    return ops::iota(count, result);
  }
  return ops::progression(ops::iota(count, is_whole ? int64 : float64), Scalar(first),
                          Scalar(stride), result);
}

/// In 64 bits. Stepping from the nearer end gives both ends exactly, and whole steps too.
Tensor evenly_spaced(const Operand& start, const Operand& end, int64_t steps, DType dtype) {
  const DType wide = is_complex(dtype) ? complex128 : float64;
  const Tensor first = single_value(start, wide, "start");
  const Tensor last = single_value(end, wide, "end");
  const Tensor place = as(ops::iota(steps, steps < INT32_MAX ? int32 : int64), float64);
  const auto gaps = static_cast<double>(std::max<int64_t>(steps - 1, 1));
  // Halved, since the distance between the ends may overflow.
  const Tensor half_step = ((last * 0.5) - (first * 0.5)) / gaps;
  const Tensor is_early = place <= gaps / 2;
  const Tensor steps_taken = ops::where(is_early, place, place - gaps);
  const Tensor nearer = ops::where(is_early, first, last);
  // No step is taken from an end, which may be infinite.
  return ops::where(ops::equal(steps_taken, 0), nearer, nearer + (steps_taken * 2 * half_step));
}

}  // namespace

Tensor arange(const Operand& start, const Operand& end, const Operand& step,
              std::optional<DType> dtype) {
  return stepping(end ? start : Operand(0), end ? end : start, step, dtype, INT64_MAX);
}

Tensor range(const Operand& start, const Operand& end, const Operand& step, int64_t maxlen) {
  return stepping(start, end, step, std::nullopt, maxlen);
}

Tensor linspace(const Operand& start, const Operand& end, int64_t steps) {
  const DType dtype = ops::div(start, end).dtype();  // It promotes as this op does.
  return as(evenly_spaced(start, end, steps, dtype), dtype);
}

Tensor logspace(const Operand& start, const Operand& end, int64_t steps, const Scalar& base,
                DType dtype) {
  return as(ops::pow(base, evenly_spaced(start, end, steps, dtype)), dtype);
}

}  // namespace opdock::composites
