#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/tables.hpp"

namespace opdock::composites {
namespace {

/// The element of an axis that a position outside it repeats.
int64_t source_of(int64_t position, int64_t size, PaddingMode mode) {
  if (mode == PaddingMode::replicate || size == 1) {
    return std::clamp<int64_t>(position, 0, size - 1);
  }
  const int64_t period = mode == PaddingMode::circular ? size : 2 * (size - 1);
  const int64_t phase = ((position % period) + period) % period;
  return phase < size ? phase : period - phase;
}

struct Margins {
  int64_t axis;
  int64_t before;
  int64_t after;
};

/// A view without the margins that are negative.
Tensor cropped(const Tensor& input, const Margins& margins) {
  if (margins.before >= 0 && margins.after >= 0) {
    return input;
  }
  const int64_t size = input.size(margins.axis);
  const int64_t stop = size + std::min<int64_t>(margins.after, 0);
  require(stop >= 0 && margins.before >= -stop, "the padding removes more than the ", size,
          " elements of axis ", margins.axis);
  return ops::slice_axis(input, margins.axis, std::max<int64_t>(-margins.before, 0), stop);
}

/// With the margins that are positive. A null value stands for zero.
Tensor extended(const Tensor& input, const Margins& margins, PaddingMode mode,
                const Tensor& value) {
  const int64_t before = std::max<int64_t>(margins.before, 0);
  const int64_t after = std::max<int64_t>(margins.after, 0);
  if (before == 0 && after == 0) {
    return input;
  }
  const int64_t size = input.size(margins.axis);
  require(before <= INT64_MAX - size - after, "the padded axis is too long");
  require(size > 0 || mode == PaddingMode::constant, "an empty axis has nothing to repeat");
  const auto border = [&](int64_t first, int64_t width) {
    if (mode != PaddingMode::constant) {
      const auto source = [&](int64_t offset) { return source_of(first + offset, size, mode); };
      return ops::gather(input, table(width, source), margins.axis);
    }
    const Dims sizes = with_size(input.sizes(), margins.axis, width);
    return value ? ops::broadcast_to(single_value(value, input.dtype(), "value"), sizes)
                 : virtual_zeros(sizes, input.dtype());
  };
  return ops::cat({border(-before, before), input, border(size, after)}, margins.axis);
}

}  // namespace

Tensor pad(const Tensor& input_x, const std::vector<int64_t>& padding, PaddingMode mode,
           const Operand& value) {
  const int64_t count = std::ssize(padding) / 2;
  require(padding.size() % 2 == 0 && count <= input_x.rank(), "padding has ", padding.size(),
          " counts, and needs two for each padded axis of shape ", input_x.view().sizes());
  const bool has_value = !is_none(value.value());
  require(!has_value || mode == PaddingMode::constant, "only the constant mode takes a value");
  const Tensor filler = has_value ? single_value(value, input_x.dtype(), "value") : Tensor();
  const bool sees_removed = mode == PaddingMode::reflect || mode == PaddingMode::replicate;
  Tensor result = input_x;
  for (int64_t index = 0; index < count; ++index) {
    const Margins margins{input_x.rank() - 1 - index, padding[2 * index], padding[(2 * index) + 1]};
    result = sees_removed ? cropped(extended(result, margins, mode, filler), margins)
                          : extended(cropped(result, margins), margins, mode, filler);
  }
  const bool is_new = std::ranges::any_of(padding, [](int64_t width) { return width > 0; });
  return is_new ? result : ops::copy(result);
}

Tensor padding(const Tensor& x, int64_t pad_dim_size) {
  require(x.rank() > 0 && x.size(-1) == 1, "the last axis of x must have size 1, and its shape is ",
          x.view().sizes());
  return ops::pad(x, {0, pad_dim_size - 1});
}

}  // namespace opdock::composites
