#include <cmath>

#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/reduction/slices.hpp"

namespace opdock::composites {
namespace {

/// Each use of a formula below writes it anew, so that it is fused into its own reduction.
struct Moments {
  Moments(const Tensor& input, const Dims& axes, const Scalar& ddof) {
    if (ddof.value().tag > OD_TAG_INT) {
      fail(OD_INVALID_TYPE, "ddof must be an integer or a bool");
    }
    // Squares of narrower floats neither overflow nor lose digits in 64 bits.
    const DType wide = is_complex(input.dtype()) ? complex128 : float64;
    // In 64 bits themselves, a shift by the first element keeps a spread that is small beside the
    // mean.
    Tensor first = input.dtype() == wide && input.count() > 0 ? input : Tensor();
    for (const int64_t axis : first ? axes : Dims()) {
      first = ops::slice_axis(first, axis, 0, 1);
    }
    const auto values = [&] { return first ? input - first : as(input, wide); };
    const Tensor centre = ops::mean(values(), axes, true);
    const Tensor distances = is_complex(wide) ? ops::abs(values() - centre) : values() - centre;
    const double freedom = static_cast<double>(reduced_count(input, axes)) - real_of(ddof.value());
    variance = ops::sum(ops::square(distances), axes, true) / std::max(freedom, 0.0);
    mean = first ? ops::mean(input, axes, true) : as(centre, input.dtype());
  }

  Tensor variance;  // In float64.
  Tensor mean;
};

std::tuple<Tensor, Tensor> spread_and_mean(const Tensor& input, const Dims& axes,
                                           const Scalar& ddof, bool keep_dims, bool takes_root) {
  const Moments moments(input, axes, ddof);
  const DType dtype = input.dtype() == complex64    ? float32
                      : input.dtype() == complex128 ? float64
                                                    : input.dtype();
  return {shaped(as(takes_root ? ops::sqrt(moments.variance) : moments.variance, dtype), axes,
                 keep_dims),
          shaped(moments.mean, axes, keep_dims)};
}

Tensor without_nan(const Tensor& input) {
  return is_floating(input.dtype()) || is_complex(input.dtype())
             ? ops::where(ops::equal(input, input), input, 0)
             : input;
}

/// For each bin, the sum of the weights of the indices that name it. A 0-d weight serves them all.
Tensor tally(const Tensor& indices, const Tensor& weights, int64_t bins) {
  // One slice is one task, so a long vector is cut into slices that each have bins of their own.
  constexpr int64_t kSlices = 16;
  const int64_t length = bins <= indices.count() / kSlices / 16 ? indices.count() / kSlices : 0;
  const auto part = [&](const Tensor& vector, bool is_rest) {
    if (vector.rank() == 0) {
      return vector;
    }
    return is_rest
               ? ops::slice_axis(vector, 0, kSlices * length)
               : ops::reshape(ops::slice_axis(vector, 0, 0, kSlices * length), {kSlices, length});
  };
  Tensor sums = virtual_zeros({bins}, weights.dtype());
  if (length > 0) {
    sums =
        ops::sum(ops::scatter_along(ops::broadcast_to(sums, {kSlices, bins}), part(indices, false),
                                    part(weights, false), 1, Combination::add),
                 0);
  }
  return ops::scatter_along(sums, part(indices, true), part(weights, true), 0, Combination::add);
}

}  // namespace

Tensor var(const Tensor& input, const Dims& axis, const Scalar& ddof, bool keepdims) {
  return std::get<0>(var_mean(input, axis, ddof, keepdims));
}

Tensor std(const Tensor& input, const Dims& axis, const Scalar& ddof, bool keepdims) {
  return std::get<0>(std_mean(input, axis, ddof, keepdims));
}

std::tuple<Tensor, Tensor> var_mean(const Tensor& input, const Dims& axis, const Scalar& ddof,
                                    bool keepdims) {
  return spread_and_mean(input, axis, ddof, keepdims, false);
}

std::tuple<Tensor, Tensor> std_mean(const Tensor& input, const Dims& axis, const Scalar& ddof,
                                    bool keepdims) {
  return spread_and_mean(input, axis, ddof, keepdims, true);
}

Tensor nansum(const Tensor& input, const Dims& axis, bool keepdims, std::optional<DType> dtype) {
  return ops::sum(without_nan(input), axis, keepdims,
                  dtype.value_or(input.dtype() == bool_ ? int64 : input.dtype()));
}

Tensor nanmean(const Tensor& input, const Dims& axis, bool keepdims, std::optional<DType> dtype) {
  const DType result = dtype.value_or(input.dtype());
  const Tensor total = ops::sum(widen(as(without_nan(input), result)), axis, keepdims);
  return as(total / ops::sum(ops::equal(input, input), axis, keepdims), result);
}

Tensor histc(const Tensor& input, int64_t bins, double min, double max) {
  require(std::isfinite(min) && std::isfinite(max) && min <= max,
          "min and max must be finite and in order, not ", min, " and ", max);
  require(bins < INT32_MAX, "there are too many bins");
  Tensor low = ops::full({}, min, float64);
  Tensor high = ops::full({}, max, float64);
  if (min == max && input.count() > 0) {
    low = as(ops::amin(input), float64);
    high = as(ops::amax(input), float64);
    ops::require_all(ops::isfinite(high - low),
                     "the input's range is not finite: give min and max");
    const Tensor margin = ops::equal(low, high);
    low = low - margin;
    high = high + margin;
  }
  const Tensor flat = ops::reshape(input, -1);
  const auto values = [&] { return as(flat, float64); };
  const Tensor place = ops::minimum((values() - low) * bins / (high - low), bins - 1);
  // What lies outside goes to one more bin, which is then dropped.
  const Tensor indices = ops::cast(
      ops::where(ops::logical_and(values() >= low, values() <= high), place, bins), int32);
  const Tensor counts = ops::slice_axis(tally(indices, ops::ones({}, int64), bins + 1), 0, 0, bins);
  return ops::cast(counts, is_integer(input.dtype()) ? int32 : widened(input.dtype()));
}

Tensor bincount(const Tensor& input, const Tensor& weights, int64_t minlength) {
  require(input.rank() == 1, "input must be a vector, and its shape is ", input.view().sizes());
  if (weights) {
    require_shape(weights, input.sizes(), "weights");
  }
  const Tensor indices = input.dtype() == int32 ? input : as(input, int64);
  ops::require_all(ops::amin(indices, {}, false, 0) >= 0, "input must not be negative");
  // As a size, the number is read now, or else is known to be unknown.
  const Tensor needed = as(ops::amax(indices, {}, false, -1), int64) + 1;
  const int64_t bins = std::max(minlength, ops::broadcast_to(needed, needed).count());
  const Tensor sums = tally(indices, weights ? as(weights, float64) : ops::ones({}, int64), bins);
  return ops::cast(sums, weights && weights.dtype() == float64 ? float64 : float32);
}

}  // namespace opdock::composites
