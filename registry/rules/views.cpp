#include <algorithm>

#include "opdock/args/tensor/views.hpp"
#include "registry/canonical.hpp"
#include "registry/rules/rules.hpp"

namespace opdock::rules {
namespace {

Layout layout_of(TensorView tensor) { return {tensor.sizes(), tensor.strides()}; }

Layout without_axis(Layout layout, int64_t axis) {
  layout.sizes.erase(axis);
  layout.strides.erase(axis);
  return layout;
}

/// `shape` with its -1 worked out.
Dims resolve_shape(TensorView input, Dims shape) {
  const auto free_count = std::ranges::count(shape, -1);
  require(free_count <= 1, "shape ", shape, " has more than one -1");
  const int64_t given = product(shape);
  if (given == kUnknown || input.count() == kUnknown) {
    std::ranges::replace(shape, -1, kUnknown);
    return shape;
  }
  require(free_count == 0 ? given == input.count() : given != 0 && input.count() % given == 0,
          "input is ", input.sizes(), ", whose ", input.count(), " elements do not make shape ",
          shape);
  std::ranges::replace(shape, -1, given == 0 ? 0 : input.count() / given);
  return shape;
}

/// The strides that give `input` the shape `sizes`, if any do. A new axis may not span two old ones
/// unless those lie one after the other.
std::optional<Dims> reshaped_strides(TensorView input, const Dims& sizes) {
  Dims strides = Dims::filled(sizes.size(), 1);
  int old_axis = input.rank() - 1;
  int64_t available = 1;  // The elements left in the current run of old axes.
  int64_t stride = 1;
  for (int axis = sizes.size() - 1; axis >= 0; --axis) {
    for (; available % sizes[axis] != 0; --old_axis) {
      if (available == 1) {
        stride = input.stride(old_axis);
      } else if (input.size(old_axis) != 1 && input.stride(old_axis) != stride * available) {
        return std::nullopt;
      }
      available *= input.size(old_axis);
    }
    strides[axis] = stride;
    stride *= sizes[axis];
    available /= sizes[axis];
  }
  return strides;
}

/// One end of a slice, as Python clamps it.
int64_t clamp_bound(int64_t bound, int64_t size, int64_t step) {
  const int64_t lowest = step > 0 ? 0 : -1;
  return std::clamp(bound < 0 ? bound + size : bound, lowest, size + lowest);
}

}  // namespace

Layout reshape(Values args) {
  const args::Reshape reshape(args);
  const TensorView input = reshape.input();
  const Dims sizes = resolve_shape(input, reshape.shape());
  if (input.is_contiguous() || input.count() == kUnknown || product(sizes) == kUnknown) {
    return {sizes, contiguous_strides(sizes)};
  }
  const std::optional<Dims> strides = reshaped_strides(input, sizes);
  return {.sizes = sizes,
          .strides = strides.value_or(contiguous_strides(sizes)),
          .needs_copy = !strides};
}

Layout transpose(Values args) {
  const args::Transpose transpose(args);
  const TensorView input = transpose.input();
  require(std::ssize(transpose.input_perm()) == input.rank(), "the permutation has ",
          transpose.input_perm().size(), " axes, and input is ", input.sizes());
  Layout layout;
  Dims seen;
  for (const int64_t given : transpose.input_perm()) {
    const int64_t axis = wrap_axis(given, input.rank(), "axis");
    require(!seen.contains(axis), "the permutation names axis ", axis, " twice");
    seen.push_back(axis);
    layout.sizes.push_back(input.size(axis));
    layout.strides.push_back(input.stride(axis));
  }
  return layout;
}

Layout broadcast_to(Values args) {
  const args::BroadcastTo broadcast(args);
  const TensorView input = broadcast.input();
  const Dims given = broadcast.shape();
  Dims sizes = given;
  bool fits = input.rank() <= sizes.size();
  for (int back = 1; fits && back <= input.rank(); ++back) {
    int64_t& size = sizes[sizes.size() - back];
    size = size == -1 ? input.size(-back) : size;
    fits = input.size(-back) == 1 || agree(size, input.size(-back));
  }
  if (input.rank() == OD_UNKNOWN_RANK) {
    std::ranges::replace(sizes, -1, kUnknown);
  }
  require(fits && !sizes.contains(-1), "a tensor of shape ", input.sizes(),
          " does not broadcast to ", given);
  return {sizes, input.strides_for(sizes)};
}

Layout expand_dims(Values args) {
  const args::ExpandDims expand(args);
  Layout layout = layout_of(expand.input_x());
  layout.sizes.insert(expand.axis(), 1);
  layout.strides.insert(expand.axis(), 1);
  return layout;
}

Layout squeeze(Values args) {
  const args::Squeeze squeeze(args);
  const TensorView input = squeeze.input();
  Dims axes;
  for (const int64_t given : squeeze.axis()) {
    const int64_t axis = wrap_axis(given, input.rank(), "axis");
    require(!axes.contains(axis), "axis ", axis, " is named twice");
    require(input.rank() == 0 || agree(input.size(axis), 1), "axis ", axis, " of shape ",
            input.sizes(), " does not have size 1");
    axes.push_back(axis);
  }
  if (axes.empty() && input.sizes().contains(kUnknown)) {
    fail(OD_NOT_KNOWN, "the axes of size 1 are not known until the graph runs");
  }
  Layout layout = layout_of(input);
  for (int axis = input.rank() - 1; axis >= 0; --axis) {
    if (axes.empty() ? input.size(axis) == 1 : axes.contains(axis)) {
      layout = without_axis(layout, axis);
    }
  }
  return layout;
}

Layout slice_axis(Values args) {
  const args::SliceAxis slice(args);
  Layout layout = layout_of(slice.input());
  require(!layout.sizes.empty(), "a 0-d tensor cannot be sliced");
  require(slice.step() != 0, "step must not be 0");
  const int64_t step = slice.step();
  int64_t& size = layout.sizes[slice.axis()];
  if (size == kUnknown || step == kUnknown || slice.start() == kUnknown ||
      slice.stop() == kUnknown) {
    size = kUnknown;
    return layout;
  }
  const int64_t first = clamp_bound(slice.start().value_or(step > 0 ? 0 : size), size, step);
  const int64_t stop = clamp_bound(slice.stop().value_or(step > 0 ? size : -size - 1), size, step);
  const int64_t distance = step > 0 ? stop - first : first - stop;
  size = distance > 0 ? ((distance - 1) / std::abs(step)) + 1 : 0;
  int64_t& stride = layout.strides[slice.axis()];
  layout.offset = size > 0 ? first * stride : 0;
  stride *= size > 1 ? step : 1;
  return layout;
}

Layout index_axis(Values args) {
  const args::IndexAxis select(args);
  Layout layout = layout_of(select.input());
  require(!layout.sizes.empty(), "a 0-d tensor cannot be indexed");
  const int64_t size = layout.sizes[select.axis()];
  const int64_t index = select.index();
  if (size != kUnknown && index != kUnknown) {
    if (index < -size || index >= size) {
      fail(OD_OUT_OF_RANGE, "index ", index, " is out of range for axis ", select.axis(),
           " of size ", size);
    }
    layout.offset = (index < 0 ? index + size : index) * layout.strides[select.axis()];
  }
  return without_axis(layout, select.axis());
}

Layout diagonal(Values args) {
  const args::Diagonal diagonal(args);
  const TensorView input = diagonal.input();
  const int64_t down = diagonal.dim1();
  const int64_t across = diagonal.dim2();
  require(down != across, "dim1 and dim2 must be different axes of shape ", input.sizes());
  Layout layout =
      without_axis(without_axis(layout_of(input), std::max(down, across)), std::min(down, across));
  const int64_t offset = diagonal.offset();
  int64_t length = kUnknown;
  if (offset != kUnknown && input.size(down) != kUnknown && input.size(across) != kUnknown) {
    length = std::max<int64_t>(std::min(input.size(down) + std::min<int64_t>(offset, 0),
                                        input.size(across) - std::max<int64_t>(offset, 0)),
                               0);
  }
  if (length > 0) {
    layout.offset = offset < 0 ? -offset * input.stride(down) : offset * input.stride(across);
  }
  layout.sizes.push_back(length);
  layout.strides.push_back(length > 1 ? input.stride(down) + input.stride(across) : 1);
  return layout;
}

Layout sliding_windows(Values args) {
  const args::SlidingWindows windows(args);
  Layout layout = layout_of(windows.input());
  require(!layout.sizes.empty(), "a 0-d tensor has no windows");
  int64_t& count = layout.sizes[windows.axis()];
  int64_t& stride = layout.strides[windows.axis()];
  const int64_t reach = product({windows.size() - 1, windows.dilation()});
  require(count == kUnknown || reach < count, "a window of ", windows.size(), " with dilation ",
          windows.dilation(), " is longer than the axis, of ", count);
  count = count == kUnknown ? kUnknown : ((count - reach - 1) / windows.step()) + 1;
  const int64_t within = reach > 0 ? stride * windows.dilation() : 1;
  stride *= count > 1 ? windows.step() : 1;
  layout.sizes.push_back(windows.size());
  layout.strides.push_back(within);
  return layout;
}

Layout view_as_real(Values args) {
  Layout layout = layout_of(args::ViewAsReal(args).input());
  std::ranges::for_each(layout.strides, [](int64_t& stride) { stride *= 2; });
  layout.sizes.push_back(2);
  layout.strides.push_back(1);
  return layout;
}

}  // namespace opdock::rules
