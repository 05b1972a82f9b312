// Vector loops of the arithmetic of complex64. Each number travels in one 64-bit lane.
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/formula/loop.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/formula/complex_vectors.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/lanes-inl.hpp"
#include "plugins/cpu/formula/loop-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

using Pairs = Vector<uint64_t>;
using Complex = std::complex<float>;

HWY_INLINE Floats parts_of(Pairs z) { return hn::BitCast(Tag<float>(), z); }
HWY_INLINE Pairs as_pairs(Floats parts) { return hn::BitCast(Tag<uint64_t>(), parts); }

template <class Operation>
uint64_t on_bits(uint64_t x, uint64_t y) {
  return std::bit_cast<uint64_t>(Operation()(std::bit_cast<Complex>(x), std::bit_cast<Complex>(y)));
}

/// Where a part is NaN, C99 may want an infinity or a zero.
template <class Operation>
HWY_INLINE Pairs following_c99(Floats result, Pairs x, Pairs y) {
  const Pairs nans = as_pairs(hn::VecFromMask(Tag<float>(), hn::IsNaN(result)));
  return patched(as_pairs(result), hn::Ne(nans, hn::Zero(Tag<uint64_t>())), on_bits<Operation>, x,
                 y);
}

OPDOCK_VECTOR_FUNCTION(Add, V x, V y) { return as_pairs(hn::Add(parts_of(x), parts_of(y))); }
OPDOCK_VECTOR_FUNCTION(Subtract, V x, V y) { return as_pairs(hn::Sub(parts_of(x), parts_of(y))); }
OPDOCK_VECTOR_FUNCTION(Negate, V x) { return as_pairs(hn::Neg(parts_of(x))); }

OPDOCK_VECTOR_FUNCTION(Multiply, V x, V y) {
  const Floats straight = hn::Mul(parts_of(x), hn::DupEven(parts_of(y)));
  const Floats crossed = hn::Mul(hn::Reverse2(Tag<float>(), parts_of(x)), hn::DupOdd(parts_of(y)));
  return following_c99<std::multiplies<>>(hn::AddSub(straight, crossed), x, y);
}

OPDOCK_VECTOR_FUNCTION(Real, V z) {
  return hn::TruncateTo(hn::Rebind<uint32_t, hn::DFromV<V>>(), z);
}

OPDOCK_VECTOR_FUNCTION(Imaginary, V z) { return Real()(hn::ShiftRight<32>(z)); }

OPDOCK_VECTOR_FUNCTION(FromParts, V real, V imaginary) {
  const Tag<uint64_t> tag;
  return hn::Or(hn::PromoteTo(tag, real), hn::ShiftLeft<32>(hn::PromoteTo(tag, imaginary)));
}

/// In doubles, products of floats neither overflow nor underflow.
template <class Part>
HWY_INLINE Doubles widened_part(Pairs z) {
  return hn::PromoteTo(Tag<double>(), hn::BitCast(hn::Rebind<float, Tag<double>>(), Part()(z)));
}

HWY_INLINE auto narrowed_part(Doubles part) {
  return hn::BitCast(hn::Rebind<uint32_t, Tag<double>>(),
                     hn::DemoteTo(hn::Rebind<float, Tag<double>>(), part));
}

OPDOCK_VECTOR_FUNCTION(Absolute, V z) {
  const Doubles real = widened_part<Real>(z);
  const Doubles imaginary = widened_part<Imaginary>(z);
  const Doubles size = hn::Sqrt(hn::MulAdd(real, real, hn::Mul(imaginary, imaginary)));
  return narrowed_part(
      hn::IfThenElse(hn::Or(hn::IsInf(real), hn::IsInf(imaginary)), hn::Inf(Tag<double>()), size));
}

OPDOCK_VECTOR_FUNCTION(Divide, V x, V y) {
  const Doubles a = widened_part<Real>(x);
  const Doubles b = widened_part<Imaginary>(x);
  const Doubles c = widened_part<Real>(y);
  const Doubles d = widened_part<Imaginary>(y);
  const Doubles scale = hn::Div(doubles(1), hn::MulAdd(c, c, hn::Mul(d, d)));
  const Pairs quotient =
      FromParts()(narrowed_part(hn::Mul(hn::MulAdd(a, c, hn::Mul(b, d)), scale)),
                  narrowed_part(hn::Mul(hn::MulSub(b, c, hn::Mul(a, d)), scale)));
  return following_c99<std::divides<>>(parts_of(quotient), x, y);
}

Loop find_loop(od_function function, DType dtype) {
  if (dtype != (function == OD_FN_COMPLEX ? float32 : complex64)) {
    return nullptr;
  }
  switch (function) {
    case OD_FN_ADD:
      return compact_loop<Add, uint64_t, uint64_t, uint64_t>;
    case OD_FN_SUB:
      return compact_loop<Subtract, uint64_t, uint64_t, uint64_t>;
    case OD_FN_MUL:
      return vector_loop<Multiply, uint64_t, uint64_t, uint64_t>;
    case OD_FN_DIV:
      return compact_loop<Divide, uint64_t, uint64_t, uint64_t>;
    case OD_FN_NEG:
      return compact_loop<Negate, uint64_t, uint64_t>;
    case OD_FN_ABS:
      return compact_loop<Absolute, uint32_t, uint64_t>;
    case OD_FN_REAL:
      return compact_loop<Real, uint32_t, uint64_t>;
    case OD_FN_IMAG:
      return compact_loop<Imaginary, uint32_t, uint64_t>;
    case OD_FN_COMPLEX:
      return compact_loop<FromParts, uint64_t, uint32_t, uint32_t>;
    default:
      return nullptr;
  }
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(find_loop);

Loop find_complex_vector_loop(od_function function, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_loop)(function, dtype);
}

}  // namespace opdock::cpu
#endif
