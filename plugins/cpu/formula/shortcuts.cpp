#include "plugins/cpu/formula/shortcuts.hpp"

#include <numbers>

#include "plugins/cpu/elements.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/formula/shortcuts.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/elementary-inl.hpp"
#include "plugins/cpu/formula/extremes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

OPDOCK_VECTOR_FUNCTION(Gelu, V x) { return hn::Mul(x, normal_distribution(x)); }
OPDOCK_VECTOR_FUNCTION(Silu, V x) { return hn::Mul(x, sigmoid(x)); }
OPDOCK_VECTOR_FUNCTION(SquaredDifference, V x, V y) {
  return hn::Mul(hn::Sub(x, y), hn::Sub(x, y));
}

OPDOCK_VECTOR_FUNCTION(Clamp, V x, V low, V high) { return Minimum()(Maximum()(x, low), high); }
OPDOCK_VECTOR_FUNCTION(UnlessNan, V x, V y) { return hn::IfThenElse(hn::IsNaN(x), y, x); }
OPDOCK_VECTOR_FUNCTION(LargerNumber, V x, V y) {
  return Maximum()(UnlessNan()(x, y), UnlessNan()(y, x));
}
OPDOCK_VECTOR_FUNCTION(Leaky, V x, V bound, V slope) {
  return hn::IfThenElse(hn::Lt(x, bound), hn::Mul(x, slope), x);
}
OPDOCK_VECTOR_FUNCTION(UnlessSmall, V x, V bound, V y) {
  return hn::IfThenElse(hn::Le(hn::Abs(x), bound), y, x);
}
OPDOCK_VECTOR_FUNCTION(UnlessLow, V x, V bound, V y) {
  return hn::IfThenElse(hn::Le(x, bound), y, x);
}
OPDOCK_VECTOR_FUNCTION(AbsoluteDifference, V x, V y) { return hn::Abs(hn::Sub(x, y)); }
OPDOCK_VECTOR_FUNCTION(Conjugate, V z) { return hn::Xor(z, hn::SignBit(hn::DFromV<V>())); }

// The products are rounded, as they are when each step runs alone.
OPDOCK_VECTOR_FUNCTION(PlusProduct, V x, V y, V z) { return hn::Add(x, hn::Mul(y, z)); }
OPDOCK_VECTOR_FUNCTION(MinusProduct, V x, V y, V z) { return hn::Sub(x, hn::Mul(y, z)); }

OPDOCK_VECTOR_FUNCTION(Lerp, V start, V end, V weight) {
  const hn::DFromV<V> tag;
  const V span = hn::Sub(end, start);
  return hn::IfThenElse(hn::Lt(hn::Abs(weight), hn::Set(tag, 0.5F)),
                        PlusProduct()(start, weight, span),
                        MinusProduct()(end, hn::Sub(hn::Set(tag, 1), weight), span));
}

OPDOCK_VECTOR_FUNCTION(SizeIsLess, V x, V y) {
  return bools_of(hn::DFromV<V>(), hn::Lt(hn::Abs(x), y));
}
OPDOCK_VECTOR_FUNCTION(SizeIsEqual, V x, V y) {
  return bools_of(hn::DFromV<V>(), hn::Eq(hn::Abs(x), y));
}

template <od_function kFunction>
struct HalfArithmetic {
  template <class V>
  HWY_INLINE V operator()(V left, V right) const {
    const hn::DFromV<V> tag;
    const hn::Half<decltype(tag)> half;
    return hn::Combine(tag, of_half(hn::UpperHalf(half, left), hn::UpperHalf(half, right)),
                       of_half(hn::LowerHalf(half, left), hn::LowerHalf(half, right)));
  }

  template <class V>
  static HWY_INLINE V of_half(V left, V right) {
    const Floats x = widen(left);
    const Floats y = widen(right);
    return hn::DemoteTo(hn::DFromV<V>(), kFunction == OD_FN_ADD ? hn::Add(x, y) : hn::Mul(x, y));
  }
};

/// An instruction, through which its operands can be reached.
struct Term {
  const od_instruction& instruction() const { return formula[position]; }
  DType dtype() const { return instruction().dtype; }
  bool is(od_function function) const { return instruction().function == function; }
  Term operator[](int operand) const { return {formula, instruction().operands[operand]}; }
  bool operator==(const Term& other) const = default;

  bool is(od_function function, Term left, Term right) const {
    return is(function) && (*this)[0] == left && (*this)[1] == right;
  }

  bool is_constant(float value) const {
    return is(OD_FN_CONSTANT) && element_of<float>(instruction().constant) == value;
  }

  bool is_times(float factor) const { return is(OD_FN_MUL) && (*this)[0].is_constant(factor); }

  const od_instruction* formula;
  int32_t position;
};

Shortcut shortcut(Loop loop, Term operand) { return {loop, {operand.position, -1, -1}}; }

Shortcut shortcut(Loop loop, Term left, Term right) {
  return {loop, {left.position, right.position, -1}};
}

Shortcut shortcut(Loop loop, Term first, Term second, Term third) {
  return {loop, {first.position, second.position, third.position}};
}

std::optional<Shortcut> match_product(Term left, Term right) {
  if (left.is_times(0.5F) && right.is(OD_FN_ERFC) &&
      right[0].is_times(-std::numbers::sqrt2_v<float> / 2) && right[0][1] == left[1]) {
    return shortcut(vector_loop<Gelu, float, float>, left[1]);
  }
  if (right.is(OD_FN_SIGMOID) && right[0] == left) {
    return shortcut(vector_loop<Silu, float, float>, left);
  }
  if (left == right && left.is(OD_FN_SUB)) {
    return shortcut(vector_loop<SquaredDifference, float, float, float>, left[0], left[1]);
  }
  return std::nullopt;
}

bool is_unless_nan(Term last) {
  return last.is(OD_FN_WHERE) && last[0].is(OD_FN_EQUAL, last[1], last[1]);
}

std::optional<Shortcut> match_lerp(Term test, Term near, Term far) {
  if (!near.is(OD_FN_ADD) || !near[1].is(OD_FN_MUL) || !far.is(OD_FN_SUB) ||
      !far[1].is(OD_FN_MUL)) {
    return std::nullopt;
  }
  const Term weight = near[1][0];
  const Term span = near[1][1];
  const Term rest = far[1][0];
  if (span.is(OD_FN_SUB, far[0], near[0]) && far[1][1] == span && rest.is(OD_FN_SUB) &&
      rest[0].is_constant(1) && rest[1] == weight && test.is(OD_FN_LESS) && test[0].is(OD_FN_ABS) &&
      test[0][0] == weight && test[1].is_constant(0.5F)) {
    return shortcut(vector_loop<Lerp, float, float, float, float>, near[0], far[0], weight);
  }
  return std::nullopt;
}

/// A choice of `chosen` over x, by a test of x.
std::optional<Shortcut> match_choice(Term test, Term chosen, Term x) {
  if (test.is(OD_FN_LESS) && test[0] == x && chosen.is(OD_FN_MUL) && chosen[0] == x) {
    return shortcut(vector_loop<Leaky, float, float, float, float>, x, test[1], chosen[1]);
  }
  if (test.is(OD_FN_LESS_EQUAL) && test[0] == x) {
    return shortcut(vector_loop<UnlessLow, float, float, float, float>, x, test[1], chosen);
  }
  if (test.is(OD_FN_LESS_EQUAL) && test[0].is(OD_FN_ABS) && test[0][0] == x) {
    return shortcut(vector_loop<UnlessSmall, float, float, float, float>, x, test[1], chosen);
  }
  return match_lerp(test, chosen, x);
}

/// Steps on floats that each take less time than their loads and stores.
std::optional<Shortcut> match_cheap_steps(Term last) {
  if ((last.is(OD_FN_ADD) || last.is(OD_FN_SUB)) && last[1].is(OD_FN_MUL) &&
      !match_product(last[1][0], last[1][1])) {
    return shortcut(last.is(OD_FN_ADD) ? vector_loop<PlusProduct, float, float, float, float>
                                       : vector_loop<MinusProduct, float, float, float, float>,
                    last[0], last[1][0], last[1][1]);
  }
  if (last.is(OD_FN_MINIMUM) && last[0].is(OD_FN_MAXIMUM)) {
    return shortcut(vector_loop<Clamp, float, float, float, float>, last[0][0], last[0][1],
                    last[1]);
  }
  if (last.is(OD_FN_MAXIMUM) && is_unless_nan(last[0]) && is_unless_nan(last[1]) &&
      last[0][1] == last[1][2] && last[0][2] == last[1][1]) {
    return shortcut(vector_loop<LargerNumber, float, float, float>, last[0][1], last[0][2]);
  }
  if (is_unless_nan(last)) {
    return shortcut(vector_loop<UnlessNan, float, float, float>, last[1], last[2]);
  }
  if (last.is(OD_FN_ABS) && last[0].is(OD_FN_SUB) && last[0].dtype() == float32) {
    return shortcut(vector_loop<AbsoluteDifference, float, float, float>, last[0][0], last[0][1]);
  }
  return last.is(OD_FN_WHERE) ? match_choice(last[0], last[1], last[2]) : std::nullopt;
}

std::optional<Shortcut> match_size_test(Term last) {
  if (!last[0].is(OD_FN_ABS) || last[0][0].dtype() != float32) {
    return std::nullopt;
  }
  return shortcut(last.is(OD_FN_LESS) ? vector_loop<SizeIsLess, uint8_t, float, float>
                                      : vector_loop<SizeIsEqual, uint8_t, float, float>,
                  last[0][0], last[1]);
}

bool is_conjugate(Term last) {
  return last.is(OD_FN_COMPLEX) && last[0].is(OD_FN_REAL) && last[1].is(OD_FN_NEG) &&
         last[1][0].is(OD_FN_IMAG) && last[1][0][0] == last[0][0];
}

template <class Half>
std::optional<Shortcut> match_narrowed(Term wide) {
  const auto widens = [](Term term) {
    return term.is(OD_FN_CAST) && term[0].dtype() == dtype_of<Half>;
  };
  if (!(wide.is(OD_FN_ADD) || wide.is(OD_FN_MUL)) || !widens(wide[0]) || !widens(wide[1])) {
    return std::nullopt;
  }
  return shortcut(wide.is(OD_FN_ADD) ? vector_loop<HalfArithmetic<OD_FN_ADD>, Half, Half, Half>
                                     : vector_loop<HalfArithmetic<OD_FN_MUL>, Half, Half, Half>,
                  wide[0][0], wide[1][0]);
}

std::optional<Shortcut> match(std::span<const od_instruction> formula) {
  const Term last{formula.data(), static_cast<int32_t>(formula.size()) - 1};
  if (last.dtype() == float32) {
    return last.is(OD_FN_MUL) ? match_product(last[0], last[1]) : match_cheap_steps(last);
  }
  if (last.is(OD_FN_LESS) || last.is(OD_FN_EQUAL)) {
    return match_size_test(last);
  }
  if (last.dtype() == complex64 && is_conjugate(last)) {
    return shortcut(compact_loop<Conjugate, uint64_t, uint64_t>, last[0][0]);
  }
  if (last.is(OD_FN_CAST) && is_half(last.dtype()) && last[0].dtype() == float32) {
    return last.dtype() == float16 ? match_narrowed<hwy::float16_t>(last[0])
                                   : match_narrowed<hwy::bfloat16_t>(last[0]);
  }
  return std::nullopt;
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(match);

std::optional<Shortcut> find_shortcut(std::span<const od_instruction> formula) {
  return HWY_DYNAMIC_DISPATCH(match)(formula);
}

}  // namespace opdock::cpu
#endif
