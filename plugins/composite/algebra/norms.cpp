// Norms, and scaling by them.
#include "plugins/composite/algebra/norms.hpp"

#include <cmath>

#include "composites.hpp"
#include "plugins/composite/algebra/matrices.hpp"

namespace opdock::composites {
namespace {

/// The vectors that lie along some axes. Each result keeps those axes.
class Vectors {
 public:
  Vectors(Tensor input, const Dims& axes) : input_(std::move(input)), axes_(axes) {}

  /// In float32 or float64, whatever the input's dtype.
  Tensor norm(double power) const {
    if (std::isinf(power)) {
      return extreme(power > 0);
    }
    if (power == 0) {
      return total(ops::where(ops::isnan(input_), magnitudes(), as(ops::ne(input_, 0), real())));
    }
    if (power == 1) {
      return total(magnitudes());
    }
    return power == 2 ? euclidean() : general(power);
  }

 private:
  DType real() const { return magnitude_dtype(widened(input_.dtype())); }
  /// Made again for each use, so that each reduction fuses with it.
  Tensor magnitudes() const { return ops::abs(widen(input_)); }

  Tensor total(const Tensor& terms) const {
    return ops::reduce(terms, ReduceOperation::sum, axes_, true);
  }

  Tensor extreme(bool is_largest) const {
    const bool is_empty =
        std::ranges::any_of(axes_, [&](int64_t axis) { return input_.size(axis) == 0; });
    if (is_empty) {
      return total(magnitudes()) + (is_largest ? 0 : kInfinity);
    }
    return ops::reduce(magnitudes(), is_largest ? ReduceOperation::max : ReduceOperation::min,
                       axes_, true);
  }

  template <class Prepare>
  Tensor root_of_squares(const Prepare& prepare) const {
    const auto squared = [&](const Tensor& part) { return ops::square(prepare(part)); };
    return ops::sqrt(total(is_complex(input_.dtype())
                               ? squared(ops::real(input_)) + squared(ops::imag(input_))
                               : squared(input_)));
  }

  Tensor euclidean() const {
    if (real() != float64) {
      const DType roomy = input_.dtype() == float16 ? float32 : float64;
      return root_of_squares([&](const Tensor& part) { return as(part, roomy); });
    }
    const Tensor scale = scale_for_squares(extreme(true));
    return root_of_squares([&](const Tensor& part) { return part * scale; }) / scale;
  }

  Tensor general(double power) const {
    // Here an element that scaling would lose still counts, and the root magnifies errors.
    if (std::abs(power) < 0.5) {
      return ops::pow(total(ops::pow(as(magnitudes(), float64), power)), 1 / power);
    }
    const Tensor dominant = extreme(power > 0);
    const Tensor scale =
        ops::where(ops::logical_and(dominant > 0, dominant < kInfinity), dominant, 1);
    return ops::pow(total(ops::pow(magnitudes() / scale, power)), 1 / power) * scale;
  }

  Tensor input_;
  Dims axes_;
};

Tensor without_axes(const Tensor& input, const Dims& axes) {
  return axes.empty() ? input : ops::squeeze(input, axes);
}

Tensor vector_norm(const Tensor& input, double power, const Dims& axes) {
  return without_axes(Vectors(input, axes).norm(power), axes);
}

/// In a dtype in which its norm is finite. The Euclidean one takes care of that itself.
Tensor with_room_for_norm(const Tensor& input, double power) {
  const bool has_room = power == 2 || (std::isinf(power) && !is_complex(input.dtype()));
  return has_room ? input : as(input, is_complex(input.dtype()) ? complex128 : float64);
}

Tensor total_norm(const std::vector<Tensor>& tensors, double power) {
  std::vector<Tensor> norms(tensors.size());
  std::ranges::transform(tensors, norms.begin(), [&](const Tensor& tensor) {
    return vector_norm(with_room_for_norm(tensor, power), power, Dims::range(0, tensor.rank()));
  });
  return norms.size() == 1 ? norms[0] : vector_norm(ops::stack(norms), power == 0 ? 1 : power, {0});
}

/// Times `limit / norm` where that is below 1.
Tensor scaled_down(const Tensor& input, const Tensor& norm, double limit) {
  const Tensor wide = widen(input);
  const DType real = magnitude_dtype(wide.dtype());
  const Tensor factor = ops::where(norm > limit, limit / as(norm, float64), 1);
  // A factor that is too small for float32 is applied in two steps.
  const Tensor last = ops::where(factor < 0x1p-126, 0x1p-126, ops::ones({}, float64));
  return narrowed(wide * as(factor / last, real) * as(last, real), input.dtype());
}

TensorOrList all_scaled_down(TensorOrList all, const Tensor& norm, double limit) {
  for (Tensor& tensor : all.tensors) {
    tensor = scaled_down(tensor, norm, limit);
  }
  return all;
}

}  // namespace

NormOrder::NormOrder(const Any& given, std::string_view name) {
  const od_value value = given.value();
  if (value.tag == OD_TAG_STRING) {
    const std::string_view word = string_of(value);
    require(word == "fro" || word == "nuc", name, R"( must be a number, "fro" or "nuc", not ")",
            word, "\"");
    kind = word == "fro" ? Kind::frobenius : Kind::nuclear;
  } else if (!is_none(value)) {
    if (!is_scalar(value) || value.tag == OD_TAG_COMPLEX || std::isnan(real_of(value))) {
      fail(OD_INVALID_TYPE, name, R"( must be a real number, "fro" or "nuc")");
    }
    kind = Kind::number;
    power = real_of(value);
  }
}

Tensor matrix_norm(const Tensor& input, const NormOrder& order) {
  using Kind = NormOrder::Kind;
  if (order.kind == Kind::unspecified || order.kind == Kind::frobenius) {
    return vector_norm(input, 2, {-2, -1});
  }
  const double extreme = std::copysign(kInfinity, order.power);
  if (order.is(1) || order.is(kInfinity)) {
    return vector_norm(vector_norm(input, 1, {order.is(1) ? -2 : -1}), extreme, {-1});
  }
  require(order.kind == Kind::nuclear || order.is(2),
          R"(a matrix norm's order is "fro", "nuc", 1, -1, 2, -2, inf or -inf, not )", order.power);
  const Tensor values = std::get<0>(ops::svd_factor(widen(input), SingularVectors::omitted));
  return vector_norm(values, order.kind == Kind::nuclear ? 1 : extreme, {-1});
}

Tensor norm(const Tensor& a, const Any& ord, const std::optional<std::vector<int64_t>>& dim,
            bool keepdim, std::optional<DType> dtype) {
  using Kind = NormOrder::Kind;
  if (dtype && is_complex(a.dtype()) && !is_complex(*dtype)) {
    fail(OD_INVALID_TYPE, "a cast of ", a.dtype(), " to ", *dtype,
         " would drop its imaginary parts");
  }
  const Tensor input = as(a, dtype.value_or(is_integer(a.dtype()) ? float32 : a.dtype()));
  const NormOrder order(ord, "ord");
  const Dims axes = dim ? distinct_axes(*dim, input.rank(), "dim") : Dims::range(0, input.rank());
  require(axes.size() == 1 || axes.size() == 2 || (!dim && order.kind == Kind::unspecified),
          "a norm is over one axis or two, not ", axes.size());
  Tensor result;
  if (axes.size() == 2) {
    result = matrix_norm(ops::movedim(input, axes, {-2, -1}), order);
  } else {
    require(order.kind == Kind::number || order.kind == Kind::unspecified,
            R"("fro" and "nuc" are norms of matrices, which need two axes)");
    result = vector_norm(input, order.power, axes);
  }
  result = as(result, magnitude_dtype(input.dtype()));
  for (int axis = 0; keepdim && axis < input.rank(); ++axis) {
    result = axes.contains(axis) ? ops::expand_dims(result, axis) : result;
  }
  return result;
}

Tensor cosine_similarity(const Tensor& x1, const Tensor& x2, int64_t dim, double eps) {
  const Dims sizes = broadcast(x1.sizes(), x2.sizes());
  const Dims axis = distinct_axes(Dims{dim}, sizes.size(), "dim");
  const Tensor left = ops::broadcast_to(x1, sizes);
  const Tensor right = ops::broadcast_to(x2, sizes);
  const Tensor left_norm = Vectors(left, axis).norm(2);
  const Tensor right_norm = Vectors(right, axis).norm(2);
  const Tensor norms = ops::squeeze(left_norm * right_norm, axis);
  if (x1.dtype() != float64) {
    const Tensor products = as(left, norms.dtype()) * as(right, norms.dtype());
    return as(ops::sum(products, axis) / ops::maximum(norms, eps), x1.dtype());
  }
  // No wider dtype holds the products, so the vectors are first made units.
  const auto unit = [](const Tensor& vectors, const Tensor& norm) {
    return vectors / ops::where(ops::equal(norm, 0), 1, norm);
  };
  const Tensor cosines = ops::sum(unit(left, left_norm) * unit(right, right_norm), axis);
  return ops::where(norms < eps, cosines * (norms / eps), cosines);
}

Tensor renorm(const Tensor& input, double p, int64_t axis, double maxnorm) {
  require(p > 0, "p must be positive, not ", p);
  require(maxnorm >= 0, "maxnorm must be at least 0, not ", maxnorm);
  require_rank(input, 2, "input");
  Dims others = Dims::range(0, input.rank());
  others.erase(axis);
  return scaled_down(input, Vectors(with_room_for_norm(input, p), others).norm(p), maxnorm);
}

TensorOrList clip_by_norm(const TensorOrList& x, double max_norm, double norm_type,
                          bool error_if_nonfinite) {
  require(max_norm >= 0, "max_norm must be at least 0, not ", max_norm);
  require(!std::isnan(norm_type), "norm_type must not be NaN");
  const Tensor total = total_norm(x.tensors, norm_type);
  if (error_if_nonfinite) {
    ops::require_all(ops::isfinite(total), "the norm is not finite");
  }
  return all_scaled_down(x, total + 1e-6, max_norm);
}

TensorOrList clip_by_global_norm(const TensorOrList& x, double clip_norm, const Operand& use_norm) {
  require(clip_norm > 0, "clip_norm must be positive, not ", clip_norm);
  const Tensor total =
      use_norm ? single_value(use_norm, float64, "use_norm") : total_norm(x.tensors, 2);
  return all_scaled_down(x, total, clip_norm);
}

}  // namespace opdock::composites
