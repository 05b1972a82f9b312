// Loops of the functions of real numbers that have no vector form, and of the rarer casts.
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/formula/division.hpp"
#include "plugins/cpu/formula/scalar_loop.hpp"

namespace opdock::cpu {
namespace {

template <std::integral T>
T power(T base, T exponent) {
  if (std::cmp_less(exponent, 0)) {
    if (base == 0) {
      fail(OD_DIVISION_BY_ZERO, "the integer 0 cannot be raised to the power ", +exponent);
    }
    if (base != 1 && std::cmp_not_equal(base, -1)) {
      return 0;
    }
  }
  return static_cast<T>(
      repeated_product(static_cast<uint64_t>(base), static_cast<uint64_t>(exponent)));
}

template <od_function kFunction, class T>
Loop division_loop() {
  return loop_of<T, T>([](T x, T y) { return divide<kFunction>(x, y); });
}

template <class T>
Loop find_real(od_function function) {
  if constexpr (std::is_integral_v<T>) {
    switch (function) {
      case OD_FN_TRUNCATE_DIV:
        return division_loop<OD_FN_TRUNCATE_DIV, T>();
      case OD_FN_POW:
        return loop_of<T, T>([](T x, T y) { return power(x, y); });
      default:
        break;
    }
  }
  switch (function) {
    case OD_FN_FLOOR_DIVIDE:
      return division_loop<OD_FN_FLOOR_DIVIDE, T>();
    case OD_FN_FMOD:
      return division_loop<OD_FN_FMOD, T>();
    case OD_FN_FLOOR_MOD:
      return division_loop<OD_FN_FLOOR_MOD, T>();
    default:
      return nullptr;
  }
}

}  // namespace

Loop find_scalar_loop(od_function function, DType dtype) {
  if (!is_integer(dtype) && dtype != float32 && dtype != float64) {
    return nullptr;
  }
  return visit_integers_and<float, double>(dtype,
                                           [&]<class T>() { return find_real<T>(function); });
}

Loop find_scalar_cast_loop(DType to, DType from) {
  return visit_dtype(to, [&]<class To>() {
    return visit_dtype(
        from, []<class From>() { return loop_of<From>([](From x) { return convert<To>(x); }); });
  });
}

}  // namespace opdock::cpu
