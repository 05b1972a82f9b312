#include <cmath>
#include <numeric>

#include "composites.hpp"
#include "plugins/composite/image/filters.hpp"
#include "plugins/composite/tables.hpp"

namespace opdock::composites {
namespace {

using OptionalIntegers = std::optional<std::vector<int64_t>>;

double from_fixed_point(int64_t units) { return std::ldexp(static_cast<double>(units), -40); }

/// A scale is a float32, such as 0.69999999 for 0.7. What is that near to a whole number was meant
/// to be one.
double snapped(double product) {
  const double whole = std::round(product);
  return std::abs(product - whole) <= std::abs(product) * 0x1p-24 ? whole : product;
}

struct ResizedAxis {
  /// Where a new element lies among the old.
  double source(int64_t index) const {
    const auto place = static_cast<double>(index);
    const auto last = static_cast<double>(old_size - 1);
    const auto gaps = static_cast<double>(new_size - 1);
    switch (coordinates) {
      case OnnxCoordinates::half_pixel_symmetric:
        return unscaled(place + 0.5 + ((span - static_cast<double>(new_size)) / 2)) - 0.5;
      case OnnxCoordinates::pytorch_half_pixel:
        return new_size > 1 ? unscaled(place + 0.5) - 0.5 : 0;
      case OnnxCoordinates::align_corners:
        return new_size > 1 ? place * last / gaps : 0;
      case OnnxCoordinates::asymmetric:
        return unscaled(place);
      case OnnxCoordinates::tf_half_pixel_for_nn:
        return unscaled(place + 0.5);
      case OnnxCoordinates::tf_crop_and_resize:
        return new_size > 1 ? (start * last) + (place * (end - start) * last / gaps)
                            : (start + end) * last / 2;
      default:
        return unscaled(place + 0.5) - 0.5;
    }
  }

  /// The division comes last, so that a position that is a whole number comes out as one.
  double unscaled(double place) const { return place * static_cast<double>(old_size) / span; }

  bool is_unchanged() const {
    return span == static_cast<double>(old_size) && start == 0 && end == 1;
  }

  int64_t axis;
  int64_t old_size;
  OnnxCoordinates coordinates;
  double span = 0;  // The new size before it is rounded.
  int64_t new_size = 0;
  double start = 0;
  double end = 1;
};

void set_span(ResizedAxis& resized, double scale, double rounding) {
  resized.span = snapped(scale * static_cast<double>(resized.old_size));
  require(scale > 0 && resized.span < 0x1p62, "axis ", resized.axis, " cannot be scaled by ",
          scale);
  resized.new_size = static_cast<int64_t>(resized.span + rounding);
}

void keep_aspect(std::vector<ResizedAxis>& axes, OnnxAspect aspect) {
  const auto ratio = [](const ResizedAxis& it) {
    return it.span / static_cast<double>(it.old_size);
  };
  const auto [least, most] = std::ranges::minmax(axes | std::views::transform(ratio));
  for (ResizedAxis& resized : axes) {
    set_span(resized, aspect == OnnxAspect::not_larger ? least : most, 0.5);
  }
}

Tensor nearest_along(const Tensor& input, const ResizedAxis& resized, OnnxRounding rounding) {
  const auto source = [&](int64_t index) {
    const double place = snapped(2 * resized.source(index)) / 2;
    const std::array choices{std::ceil(place - 0.5), std::floor(place + 0.5), std::floor(place),
                             std::ceil(place)};
    return static_cast<int64_t>(std::clamp(choices[static_cast<size_t>(rounding)], 0.0,
                                           static_cast<double>(resized.old_size - 1)));
  };
  return ops::gather(input, table(resized.new_size, source), resized.axis);
}

struct Smoothing {
  double weight(double distance) const {
    return !is_cubic      ? std::max(1 - distance, 0.0)
           : distance < 2 ? cubic_weight(distance, slope)
                          : 0;
  }

  Tensor along(const Tensor& input, const ResizedAxis& resized) const {
    const auto last = static_cast<double>(resized.old_size - 1);
    const double width = antialias ? std::max(resized.unscaled(1), 1.0) : 1;
    const double reach = std::ceil((is_cubic ? 2 : 1) * width);
    const auto weigh = [&](int64_t index, std::span<double> weights) {
      const double centre = std::clamp(resized.source(index), -1.0, last + 1);
      const double first = std::floor(centre) + 1 - reach;
      for (double place = first; double& each : weights) {
        const bool counts = !excludes_outside || (place >= 0 && place <= last);
        each = counts ? weight(std::abs(centre - place) / width) : 0;
        ++place;
      }
      const double total = std::reduce(weights.begin(), weights.end());
      std::ranges::for_each(weights, [&](double& each) { each /= total; });
      return static_cast<int64_t>(first);
    };
    return filter_axis(input, resized.axis, resized.new_size, static_cast<int64_t>(2 * reach),
                       weigh);
  }

  bool is_cubic;
  bool antialias;
  bool excludes_outside;
  double slope;
};

Tensor extrapolated(const Tensor& input, const ResizedAxis& resized, double value) {
  const Tensor is_outside = table(resized.new_size, [&](int64_t index) {
    return resized.source(index) < 0 ||
           resized.source(index) > static_cast<double>(resized.old_size - 1);
  });
  const Dims sizes = with_size(Dims::filled(input.rank(), 1), resized.axis, resized.new_size);
  return ops::where(ops::reshape(is_outside, sizes), ops::cast(value, input.dtype()), input);
}

std::vector<ResizedAxis> resized_axes(const Tensor& input, const OptionalIntegers& sizes,
                                      const OptionalIntegers& scales,
                                      const OptionalIntegers& region, const Dims& axes,
                                      OnnxCoordinates coordinates) {
  // Older opsets give an empty tensor for the one that is absent.
  const size_t count = axes.size();
  const bool has_sizes = sizes && !sizes->empty();
  require(has_sizes != (scales && !scales->empty()), "give either scales or sizes");
  require((has_sizes ? sizes : scales)->size() == count, "it needs a size or a scale for each of ",
          count, " axes");
  const bool crops = coordinates == OnnxCoordinates::tf_crop_and_resize;
  require(!crops || (region && region->size() == 2 * count), "roi needs ", 2 * count, " numbers");
  std::vector<ResizedAxis> all;
  for (size_t index = 0; const int64_t axis : axes) {
    ResizedAxis& resized = all.emplace_back(ResizedAxis{axis, input.size(axis), coordinates});
    if (has_sizes) {
      resized.new_size = (*sizes)[index];
      resized.span = static_cast<double>(resized.new_size);
    } else {
      set_span(resized, from_fixed_point((*scales)[index]), 0);
    }
    if (crops) {
      resized.start = from_fixed_point((*region)[index]);
      resized.end = from_fixed_point((*region)[count + index]);
    }
    require(resized.old_size > 0 || resized.new_size == 0, "axis ", axis, " is empty");
    ++index;
  }
  return all;
}

}  // namespace

Tensor onnx_resize(const Tensor& input, const OptionalIntegers& sizes,
                   const OptionalIntegers& scales, const OptionalIntegers& region,
                   const OptionalIntegers& axes, OnnxFilter filter, OnnxCoordinates coordinates,
                   OnnxRounding rounding, OnnxAspect aspect, bool antialias, bool exclude_outside,
                   double cubic_slope, double extrapolation) {
  const int rank = input.rank();
  std::vector<ResizedAxis> steps =
      resized_axes(input, sizes, scales, region,
                   axes ? distinct_axes(*axes, rank, "axes") : Dims::range(0, rank), coordinates);
  if (aspect != OnnxAspect::stretch && sizes && !sizes->empty()) {
    keep_aspect(steps, aspect);
  }
  std::erase_if(steps, [](const ResizedAxis& step) { return step.is_unchanged(); });
  // Shrinking comes first. An inner axis costs most, and is resized while the others are smallest.
  std::ranges::sort(steps, {}, [](const ResizedAxis& step) {
    return step.new_size < step.old_size ? step.axis - OD_MAX_RANK : OD_MAX_RANK - step.axis;
  });
  const bool is_nearest = filter == OnnxFilter::nearest;
  const bool rounds = !is_nearest && !is_floating(input.dtype());
  const Smoothing smoothing{filter == OnnxFilter::cubic, antialias, exclude_outside, cubic_slope};
  Tensor result = rounds ? as(input, float64) : is_nearest ? input : widen(input);
  for (const ResizedAxis& step : steps) {
    result = is_nearest || step.new_size == 0 ? nearest_along(result, step, rounding)
                                              : smoothing.along(result, step);
  }
  if (coordinates == OnnxCoordinates::tf_crop_and_resize) {
    std::ranges::for_each(steps,
                          [&](auto& step) { result = extrapolated(result, step, extrapolation); });
  }
  return as(rounds ? ops::round(result) : result, input.dtype());
}

}  // namespace opdock::composites
