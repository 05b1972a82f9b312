#include "plugins/cpu/formula/shortcuts.hpp"

#include <numbers>

#include "plugins/cpu/elements.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/formula/shortcuts.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/elementary-inl.hpp"
#include "plugins/cpu/formula/loop-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

OPDOCK_VECTOR_FUNCTION(Gelu, V x) { return hn::Mul(x, normal_distribution(x)); }
OPDOCK_VECTOR_FUNCTION(Silu, V x) { return hn::Mul(x, sigmoid(x)); }
OPDOCK_VECTOR_FUNCTION(SquaredDifference, V x, V y) {
  return hn::Mul(hn::Sub(x, y), hn::Sub(x, y));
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

  bool is_times(float factor) const {
    return is(OD_FN_MUL) && (*this)[0].is(OD_FN_CONSTANT) &&
           element_of<float>((*this)[0].instruction().constant) == factor;
  }

  const od_instruction* formula;
  int32_t position;
};

Shortcut shortcut(Loop loop, Term operand) { return {loop, {operand.position, -1, -1}}; }

Shortcut shortcut(Loop loop, Term left, Term right) {
  return {loop, {left.position, right.position, -1}};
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
  if (last.is(OD_FN_MUL) && last.dtype() == float32) {
    return match_product(last[0], last[1]);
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
