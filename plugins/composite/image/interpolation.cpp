// Resizing one axis at a time, by tables that say which elements make up each new one.
#include <array>
#include <cmath>
#include <deque>
#include <numeric>

#include "composites.hpp"
#include "plugins/composite/image/filters.hpp"
#include "plugins/composite/lists.hpp"
#include "plugins/composite/tables.hpp"

namespace opdock::composites {
namespace {

struct Resizing {
  /// Where a position among the new elements lies among the old. The ratio is kept as two numbers,
  /// so that a position that is a whole number comes out as one.
  double source(double position) const { return position * old_span / new_span; }

  /// The same for an element's centre, where the centre of the first old one is 0.
  double centre(int64_t index, bool align_corners) const {
    const auto position = static_cast<double>(index);
    if (!align_corners) {
      return source(position + 0.5) - 0.5;
    }
    return position * static_cast<double>(old_size - 1) /
           static_cast<double>(std::max<int64_t>(new_size - 1, 1));
  }

  int64_t axis;
  int64_t old_size;
  int64_t new_size;
  double old_span = static_cast<double>(old_size);
  double new_span = static_cast<double>(new_size);
};

Tensor resize_nearest(const Tensor& input, const Resizing& resizing, double offset) {
  const auto source = [&](int64_t index) {
    const double position = resizing.source(static_cast<double>(index) + offset);
    return std::min(static_cast<int64_t>(position), resizing.old_size - 1);
  };
  return ops::gather(input, table(resizing.new_size, source), resizing.axis);
}

Tensor resize_by_area(const Tensor& input, const std::deque<Resizing>& steps) {
  Dims sizes = input.sizes().from(2);
  for (const Resizing& step : steps) {
    sizes[step.axis - 2] = step.new_size;
  }
  constexpr std::array kPools{ops::adaptive_avg_pool1d, ops::adaptive_avg_pool2d,
                              ops::adaptive_avg_pool3d};
  return kPools[sizes.size() - 1](input, sizes);
}

Tensor resize_linear(const Tensor& input, const Resizing& resizing, bool align_corners) {
  const auto last = static_cast<double>(resizing.old_size - 1);
  return filter_axis(
      input, resizing.axis, resizing.new_size, 2, [&](int64_t index, std::span<double> weights) {
        const double centre = std::clamp(resizing.centre(index, align_corners), 0.0, last);
        weights[1] = centre - std::floor(centre);
        weights[0] = 1 - weights[1];
        return static_cast<int64_t>(centre);
      });
}

Tensor resize_cubic(const Tensor& input, const Resizing& resizing, bool align_corners) {
  return filter_axis(
      input, resizing.axis, resizing.new_size, 4, [&](int64_t index, std::span<double> weights) {
        const double centre = resizing.centre(index, align_corners);
        const int64_t first = static_cast<int64_t>(std::floor(centre)) - 1;
        for (int64_t source = first; double& weight : weights) {
          const double distance = std::abs(centre - static_cast<double>(source));
          const bool counts = align_corners || (source >= 0 && source < resizing.old_size);
          weight = counts ? cubic_weight(distance, align_corners ? -0.75 : -0.5) : 0;
          ++source;
        }
        const double total = std::reduce(weights.begin(), weights.end());
        std::ranges::for_each(weights, [&](double& weight) { weight /= total; });
        return first;
      });
}

Tensor resize_axis(const Tensor& input, const Resizing& resizing, InterpolationMode mode,
                   bool align_corners) {
  switch (mode) {
    case InterpolationMode::nearest:
      return resize_nearest(input, resizing, 0);
    case InterpolationMode::nearest_exact:
      return resize_nearest(input, resizing, 0.5);
    case InterpolationMode::bicubic:
      return resize_cubic(input, resizing, align_corners);
    case InterpolationMode::linear:
      return resize_linear(input, resizing, align_corners || resizing.new_size == 1);
    default:
      return resize_linear(input, resizing, align_corners);
  }
}

void check_interpolation(const Tensor& input, InterpolationMode mode, bool sets_corners) {
  require(input.rank() >= 3 && input.rank() <= 5, "input must have 3 to 5 axes, and its shape is ",
          input.view().sizes());
  if (mode >= InterpolationMode::area && !is_floating(input.dtype())) {
    fail(OD_INVALID_TYPE, "only the nearest modes take ", input.dtype());
  }
  if (mode < InterpolationMode::linear) {
    require(!sets_corners, "align_corners is only for the linear and cubic modes");
    return;
  }
  const int rank = mode == InterpolationMode::linear      ? 3
                   : mode == InterpolationMode::trilinear ? 5
                                                          : 4;
  require(input.rank() == rank, "this mode needs an input of ", rank, " axes, and its shape is ",
          input.view().sizes());
}

Resizing scaled_axis(const Tensor& input, int64_t axis, const od_value& scale_factor,
                     bool by_sizes) {
  const auto factors = scale_factor.tag == OD_TAG_LIST ? reals_in(scale_factor, "scale_factor")
                                                       : std::span(&scale_factor, 1);
  const bool is_one = scale_factor.tag == OD_TAG_INT || scale_factor.tag == OD_TAG_FLOAT;
  require(is_one || (scale_factor.tag == OD_TAG_LIST && std::ssize(factors) == input.rank() - 2),
          "scale_factor must be a number, or a list of ", input.rank() - 2);
  const double factor = real_of(factors[is_one ? 0 : axis - 2]);
  const double size = std::floor(static_cast<double>(input.size(axis)) * factor);
  require(size >= 1 && size < 0x1p62, "a scale_factor of ", factor, " gives axis ", axis,
          " a size of ", size);
  const auto new_size = static_cast<int64_t>(size);
  return by_sizes ? Resizing{axis, input.size(axis), new_size}
                  : Resizing{axis, input.size(axis), new_size, 1, factor};
}

}  // namespace

Tensor interpolate(const Tensor& input, const std::optional<std::vector<int64_t>>& size,
                   const Any& scale_factor, InterpolationMode mode,
                   std::optional<bool> align_corners, std::optional<bool> recompute_scale_factor) {
  check_interpolation(input, mode, align_corners.has_value());
  const od_value factors = scale_factor.value();
  require(size.has_value() == is_none(factors), "give either size or scale_factor");
  const bool recomputes = recompute_scale_factor.value_or(false);
  require(!size || !recomputes, "recompute_scale_factor needs a scale_factor, and not a size");
  // An inner axis costs most for each element, so it is resized while the others are smallest.
  std::deque<Resizing> steps;
  for (int axis = input.rank() - 1; axis >= 2; --axis) {
    require(input.size(axis) > 0, "axis ", axis, " is empty, and has nothing to sample");
    const Resizing step =
        size ? Resizing{axis, input.size(axis), (*size)[axis - 2]}
             : scaled_axis(input, axis, factors, recomputes || mode == InterpolationMode::area);
    if (step.new_span < step.old_span) {
      steps.push_front(step);
    } else if (step.new_span > step.old_span) {
      steps.push_back(step);
    }
  }
  if (steps.empty()) {
    return ops::copy(input);
  }
  if (mode == InterpolationMode::area) {
    return resize_by_area(input, steps);
  }
  Tensor result = mode < InterpolationMode::area ? input : widen(input);
  for (const Resizing& step : steps) {
    result = resize_axis(result, step, mode, align_corners.value_or(false));
  }
  return as(result, input.dtype());
}

}  // namespace opdock::composites
