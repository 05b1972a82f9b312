#include "plugins/cpu/movement/combiners.hpp"

#include <functional>

#include "plugins/cpu/elements.hpp"

namespace opdock::cpu {
namespace {

template <class T, class Function>
Combiner combiner_of(Function /*function*/) {
  const auto row = [](void* target, const void* source, const void* updates, int64_t step,
                      int64_t count) {
    T* to = static_cast<T*>(target);
    const T* from = static_cast<const T*>(source);
    const T* with = static_cast<const T*>(updates);
    if (step == 0) {
      std::transform(from, from + count, to,
                     [update = *with](T x) { return Function()(x, update); });
    } else {
      std::transform(from, from + count, with, to, Function());
    }
  };
  const auto scattered = [](void* target, const int64_t* places, const void* updates, int64_t step,
                            int64_t count) {
    for (int64_t done = 0; done < count; ++done) {
      T& element = static_cast<T*>(target)[places[done]];
      element = Function()(element, static_cast<const T*>(updates)[done * step]);
    }
  };
  return {row, scattered};
}

/// Narrow unsigned integers would otherwise be multiplied as signed ones, which may overflow.
template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T> && sizeof(T) < 4, uint32_t, T>;

template <class T>
Combiner arithmetic(Combination combination) {
  if (combination == Combination::add) {
    return combiner_of<T>([](T x, T y) { return static_cast<T>(x + y); });
  }
  if (combination == Combination::sub) {
    return combiner_of<T>([](T x, T y) { return static_cast<T>(x - y); });
  }
  return combiner_of<T>([](T x, T y) { return static_cast<T>(Wrapping<T>{x} * y); });
}

/// The kernel has refused integer zeros.
template <class T>
Combiner dividing() {
  return combiner_of<T>([](T x, T y) {
    if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
      return static_cast<T>(y == -1 ? 0 - static_cast<uint64_t>(x) : x / y);
    } else {
      return static_cast<T>(x / y);
    }
  });
}

template <class T>
Combiner extreme(Combination combination) {
  // NOLINTBEGIN(misc-redundant-expression): only NaN differs from itself
  return combination == Combination::max
             ? combiner_of<T>([](T x, T y) { return y > x || y != y ? y : x; })
             : combiner_of<T>([](T x, T y) { return y < x || y != y ? y : x; });
  // NOLINTEND(misc-redundant-expression)
}

}  // namespace

Combiner find_combiner(Combination combination, DType dtype) {
  using Complex64 = std::complex<float>;
  using Complex128 = std::complex<double>;
  switch (combination) {
    case Combination::assign:
      return visit_unsigned_and<Complex128>(bits_dtype(bytes_of(dtype)), []<class T>() {
        return combiner_of<T>([](T /*old*/, T update) { return update; });
      });
    case Combination::add:
    case Combination::sub:
    case Combination::mul:
      return visit_unsigned_and<float, double, Complex64, Complex128>(
          without_sign(dtype), [&]<class T>() { return arithmetic<T>(combination); });
    case Combination::div:
      return visit_integers_and<float, double, Complex64, Complex128>(
          dtype, []<class T>() { return dividing<T>(); });
    default:
      return visit_integers_and<float, double>(bool_as_byte(dtype),
                                               [&]<class T>() { return extreme<T>(combination); });
  }
}

}  // namespace opdock::cpu
