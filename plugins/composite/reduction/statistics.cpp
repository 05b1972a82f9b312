#include <cmath>

#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/limits.hpp"
#include "plugins/composite/reduction/slices.hpp"

namespace opdock::composites {
namespace {

bool has_wide_integers(const Tensor& input) {
  return input.dtype() == int64 || input.dtype() == uint64;
}

/// The distances of integers above `low` in float64, which keeps digits that they themselves lose.
Tensor distances_above(const Tensor& input, const Tensor& low) {
  return as(as(input - low, uint64), float64);
}

Tensor first_of_slices(Tensor input, const Dims& axes) {
  for (const int64_t axis : axes) {
    input = ops::slice_axis(input, axis, 0, 1);
  }
  return input;
}

/// Each use of a formula below writes it anew, so that it is fused into its own reduction.
class Moments {
 public:
  Moments(const Tensor& input, const Dims& axes)
      : input_(input), axes_(axes), wide_(is_complex(input.dtype()) ? complex128 : float64) {
    // Squares of narrower numbers neither overflow nor lose digits in 64 bits. In 64 bits
    // themselves, a shift by an element keeps a spread that is small beside the mean.
    if (input.count() > 0 && has_wide_integers(input)) {
      shift_ = ops::amin(input, axes, true);
    } else if (input.count() > 0 && input.dtype() == wide_) {
      scale_ = scale_for_squares(ops::amax(ops::abs(input), axes, true));
      shift_ = first_of_slices(input, axes) * scale_;
    }
    centre_ = ops::mean(values(), axes, true);
  }

  Tensor mean() const { return shift_ ? unscaled(ops::mean(scaled(), axes_, true)) : centre_; }

  Tensor spread(double ddof, bool takes_root) const {
    const Tensor distances = is_complex(wide_) ? ops::abs(values() - centre_) : values() - centre_;
    const double freedom = std::max(static_cast<double>(reduced_count(input_, axes_)) - ddof, 0.0);
    const Tensor variance = ops::sum(ops::square(distances), axes_, true) / freedom;
    return unscaled(takes_root ? ops::sqrt(variance) : unscaled(variance));
  }

 private:
  Tensor scaled() const { return scale_ ? input_ * scale_ : as(input_, wide_); }
  Tensor unscaled(const Tensor& result) const { return scale_ ? result / scale_ : result; }

  Tensor values() const {
    return !shift_ ? scaled() : scale_ ? scaled() - shift_ : distances_above(input_, shift_);
  }

  Tensor input_;
  Dims axes_;
  DType wide_;
  Tensor scale_;
  Tensor shift_;
  Tensor centre_;
};

std::tuple<Tensor, Tensor> spread_and_mean(const Tensor& input, const Dims& axes,
                                           const Scalar& ddof, bool keep_dims, bool takes_root) {
  if (ddof.value().tag > OD_TAG_INT) {
    fail(OD_INVALID_TYPE, "ddof must be an integer or a bool");
  }
  const Moments moments(input, axes);
  const DType dtype =
      is_floating(input.dtype()) || is_complex(input.dtype()) ? input.dtype() : float32;
  const DType real = dtype == complex64 ? float32 : dtype == complex128 ? float64 : dtype;
  return {shaped(as(moments.spread(real_of(ddof.value()), takes_root), real), axes, keep_dims),
          shaped(as(moments.mean(), dtype), axes, keep_dims)};
}

Tensor without_nan(const Tensor& input) {
  return is_floating(input.dtype()) || is_complex(input.dtype())
             ? ops::where(ops::equal(input, input), input, 0)
             : input;
}

/// An edge as a float dtype holds it, so that an element written as the same number is inside.
Tensor as_held_by(DType dtype, const Tensor& edge) {
  const Tensor held = is_floating(dtype) ? as(as(edge, dtype), float64) : edge;
  return ops::where(ops::isfinite(held), held, edge);
}

/// For each bin, the sum of the weights of the indices that name it. A 0-d weight serves them all.
Tensor tally(const Tensor& indices, const Tensor& weights, const Int& bin_count) {
  Tensor sums = ops::broadcast_to(ops::zeros({}, weights.dtype()), {bin_count});
  const int64_t bins = sums.view().size(0);
  // One slice is one task, so a long vector is cut into slices that each have bins of their own.
  constexpr int64_t kSlices = 16;
  const int64_t length =
      bins != kUnknown && bins <= indices.count() / kSlices / 16 ? indices.count() / kSlices : 0;
  const auto part = [&](const Tensor& vector, bool is_rest) {
    if (vector.rank() == 0) {
      return vector;
    }
    return is_rest
               ? ops::slice_axis(vector, 0, kSlices * length)
               : ops::reshape(ops::slice_axis(vector, 0, 0, kSlices * length), {kSlices, length});
  };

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
  const bool has_own_range = min == max && input.count() > 0;
  Tensor flat = ops::reshape(input, -1);
  if (has_own_range && has_wide_integers(flat)) {
    flat = distances_above(flat, ops::amin(flat));
  }
  const Tensor low = has_own_range ? as(ops::amin(flat), float64) : ops::full({}, min, float64);
  const Tensor high = has_own_range ? as(ops::amax(flat), float64) : ops::full({}, max, float64);
  if (has_own_range) {
    ops::require_all(ops::logical_and(ops::isfinite(low), ops::isfinite(high)),
                     "the input's range is not finite: give min and max");
  }
  // A power of two changes no digit, and keeps the product below from overflowing.
  const Tensor scale = ops::where(high - low < 0x1p900, ops::ones({}, float64), 0x1p-64);
  const Tensor width = (high * scale) - (low * scale);
  const auto values = [&] { return as(flat, float64); };
  const Tensor place = ((values() * scale) - (low * scale)) * bins / width;
  const Tensor bin = ops::where(width > 0, ops::clamp(place, 0, bins - 1), bins / 2);
  const Tensor is_inside = ops::logical_and(values() >= as_held_by(input.dtype(), low),
                                            values() <= as_held_by(input.dtype(), high));
  // What lies outside goes to one more bin, which is then dropped.
  const Tensor indices = ops::cast(ops::where(is_inside, bin, bins), int32);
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
  const Tensor largest = as(ops::amax(indices, {}, false, -1), int64);
  ops::require_all(largest < INT64_MAX, "the largest element needs too many bins");
  const Tensor bins = ops::maximum(largest + 1, minlength);
  const Tensor sums = tally(indices, weights ? as(weights, float64) : ops::ones({}, int64), bins);
  return ops::cast(sums, weights && weights.dtype() == float64 ? float64 : float32);
}

}  // namespace opdock::composites
