// Vector loops of the special functions. Floats are mostly computed as doubles and rounded once.
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/formula/loop.hpp"
#include "plugins/cpu/formula/scalar_loop.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/formula/special.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/bessel-inl.hpp"
#include "plugins/cpu/formula/incomplete_gamma-inl.hpp"
#include "plugins/cpu/formula/loop-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

template <class V, class Near, class Far>
HWY_INLINE V inverse_erf(V x, const Near& near, const Far& far) {
  const V one = splat<V>(1);
  const V depth = hn::Neg(log(hn::Mul(hn::Sub(one, x), hn::Add(one, x))));
  const V ratio = piecewise(
      hn::Gt(depth, splat<V>(2 * near.centre)),
      [&]() OPDOCK_VECTOR_BODY {
        return hn::IfThenElse(hn::IsInf(depth), depth, evaluate(far, hn::Sqrt(depth)));
      },
      [&]() OPDOCK_VECTOR_BODY { return evaluate(near, depth); });
  return hn::Mul(x, ratio);
}

OPDOCK_VECTOR_FUNCTION(InverseErf, V x) {
  if constexpr (std::is_same_v<V, Floats>) {
    return inverse_erf(x, series::kFloatErfinvNear, series::kFloatErfinvFar);
  } else {
    return inverse_erf(x, series::kErfinvNear, series::kErfinvFar);
  }
}

template <auto kFunction>
struct InDoubles {
  template <class... V>
  HWY_INLINE auto operator()(V... operands) const {
    return in_doubles<kFunction>(operands...);
  }
};

template <auto kFunction, class T>
constexpr Loop kUnary = compact_loop<InDoubles<kFunction>, T, T>;
template <auto kFunction, class T>
constexpr Loop kBinary = compact_loop<InDoubles<kFunction>, T, T, T>;

template <bool kIsUpper>
Loop incomplete_gamma_loop(DType dtype) {
  if (dtype == float32) {
    return kBinary<rough_incomplete_gamma<kIsUpper>, float>;
  }
  return loop_of<double, double>(
      [](double a, double x) { return kIsUpper ? upper_gamma(a, x) : lower_gamma(a, x); });
}

template <class T>
Loop find_floating(od_function function) {
  switch (function) {
    case OD_FN_ERFINV:
      return compact_loop<InverseErf, T, T>;
    case OD_FN_LGAMMA:
      return kUnary<log_gamma, T>;
    case OD_FN_DIGAMMA:
      return kUnary<digamma, T>;
    case OD_FN_POLYGAMMA:
      return kBinary<polygamma, T>;
    case OD_FN_ZETA:
      return kBinary<zeta, T>;
    case OD_FN_IGAMMA:
      return incomplete_gamma_loop<false>(dtype_of<T>);
    case OD_FN_IGAMMAC:
      return incomplete_gamma_loop<true>(dtype_of<T>);
    case OD_FN_BESSEL_I0E:
      return kUnary<scaled_bessel_i<0>, T>;
    case OD_FN_BESSEL_I1E:
      return kUnary<scaled_bessel_i<1>, T>;
    case OD_FN_BESSEL_J0:
      return kUnary<bessel_j<0>, T>;
    case OD_FN_BESSEL_J1:
      return kUnary<bessel_j<1>, T>;
    case OD_FN_BESSEL_K0E:
      return kUnary<scaled_bessel_k<0>, T>;
    case OD_FN_BESSEL_K1E:
      return kUnary<scaled_bessel_k<1>, T>;
    case OD_FN_BESSEL_Y0:
      return kUnary<bessel_y<0>, T>;
    case OD_FN_BESSEL_Y1:
      return kUnary<bessel_y<1>, T>;
    default:
      return nullptr;
  }
}

Loop find_loop(od_function function, DType dtype) {
  if (dtype == float32) {
    return find_floating<float>(function);
  }
  return dtype == float64 ? find_floating<double>(function) : nullptr;
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(find_loop);

Loop find_special_loop(od_function function, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_loop)(function, dtype);
}

}  // namespace opdock::cpu
#endif
