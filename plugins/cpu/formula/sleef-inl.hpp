// SLEEF's functions on Highway's vectors.
//
// <sleef.h> declares a vector width only when the whole file is compiled for it, so each function
// is declared here for the target at hand.
#if defined(OPDOCK_CPU_SLEEF_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_CPU_SLEEF_INL
#undef OPDOCK_CPU_SLEEF_INL
#else
#define OPDOCK_CPU_SLEEF_INL
#endif

#include "plugins/cpu/vectors-inl.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are names and types
#if HWY_TARGET == HWY_AVX3
#define OPDOCK_SLEEF_float(name, accuracy) Sleef_##name##f16_##accuracy##avx512f
#define OPDOCK_SLEEF_double(name, accuracy) Sleef_##name##d8_##accuracy##avx512f
#elif HWY_TARGET == HWY_AVX2
#define OPDOCK_SLEEF_float(name, accuracy) Sleef_##name##f8_##accuracy##avx2
#define OPDOCK_SLEEF_double(name, accuracy) Sleef_##name##d4_##accuracy##avx2
#else
#define OPDOCK_SLEEF_float(name, accuracy) Sleef_##name##f4_##accuracy
#define OPDOCK_SLEEF_double(name, accuracy) Sleef_##name##d2_##accuracy
#endif

#define OPDOCK_SLEEF_UNARY(T, name, accuracy)                 \
  extern "C" Raw<T> OPDOCK_SLEEF_##T(name, accuracy)(Raw<T>); \
  HWY_INLINE Vector<T> name(Vector<T> x) { return {OPDOCK_SLEEF_##T(name, accuracy)(x.raw)}; }

#define OPDOCK_SLEEF_BINARY(T, name, accuracy)                        \
  extern "C" Raw<T> OPDOCK_SLEEF_##T(name, accuracy)(Raw<T>, Raw<T>); \
  HWY_INLINE Vector<T> name(Vector<T> x, Vector<T> y) {               \
    return {OPDOCK_SLEEF_##T(name, accuracy)(x.raw, y.raw)};          \
  }
// NOLINTEND(bugprone-macro-parentheses)

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE::sleef {

template <class T>
using Raw = decltype(Vector<T>::raw);

// The last argument is the bound on the error, in tenths of an ULP.
OPDOCK_SLEEF_UNARY(double, exp, u10)
OPDOCK_SLEEF_UNARY(double, log, u35)
OPDOCK_SLEEF_UNARY(double, tanh, u35)
OPDOCK_SLEEF_UNARY(double, erf, u10)
OPDOCK_SLEEF_UNARY(double, erfc, u15)
OPDOCK_SLEEF_UNARY(double, exp2, u10)
OPDOCK_SLEEF_UNARY(double, expm1, u10)
OPDOCK_SLEEF_UNARY(double, log2, u35)
OPDOCK_SLEEF_UNARY(double, log10, u10)
OPDOCK_SLEEF_UNARY(double, log1p, u10)
OPDOCK_SLEEF_UNARY(double, sin, u35)
OPDOCK_SLEEF_UNARY(double, cos, u35)
OPDOCK_SLEEF_UNARY(double, tan, u35)
OPDOCK_SLEEF_UNARY(double, asin, u35)
OPDOCK_SLEEF_UNARY(double, acos, u35)
OPDOCK_SLEEF_UNARY(double, atan, u35)
OPDOCK_SLEEF_UNARY(float, erfc, u15)
OPDOCK_SLEEF_UNARY(float, exp2, u10)
OPDOCK_SLEEF_BINARY(double, atan2, u35)
OPDOCK_SLEEF_BINARY(double, pow, u10)
OPDOCK_SLEEF_BINARY(float, pow, u10)

}  // namespace opdock::cpu::HWY_NAMESPACE::sleef
HWY_AFTER_NAMESPACE();

#undef OPDOCK_SLEEF_float
#undef OPDOCK_SLEEF_double
#undef OPDOCK_SLEEF_UNARY
#undef OPDOCK_SLEEF_BINARY

#endif
