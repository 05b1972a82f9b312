// The larger and the smaller of two vectors, as `od_function` defines them.
#if defined(OPDOCK_CPU_EXTREMES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OPDOCK_CPU_EXTREMES_INL
#undef OPDOCK_CPU_EXTREMES_INL
#else
#define OPDOCK_CPU_EXTREMES_INL
#endif

#include "plugins/cpu/formula/loop-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {

// Of two zeros, x86 picks the second. Taking both orders settles the sign.
OPDOCK_VECTOR_FUNCTION(Maximum, V x, V y) {
  return hwy::IsFloat<hn::TFromV<V>>() ? keeping_nan(hn::And(hn::Max(x, y), hn::Max(y, x)), x, y)
                                       : hn::Max(x, y);
}

OPDOCK_VECTOR_FUNCTION(Minimum, V x, V y) {
  return hwy::IsFloat<hn::TFromV<V>>() ? keeping_nan(hn::Or(hn::Min(x, y), hn::Min(y, x)), x, y)
                                       : hn::Min(x, y);
}

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
