#include <algorithm>
#include <cmath>
#include <utility>

#include "registry/base_functions.hpp"
#include "registry/canonical.hpp"
#include "registry/catalog.hpp"
#include "registry/formula.hpp"
#include "registry/promotion.hpp"

namespace opdock {
namespace {

/// A value within a formula. Its instruction may hold it in a wider dtype than it has: a formula
/// on half types rounds once, at its end.
struct Term {
  int position = -1;  // Of its instruction; -1 while it is still `value`.
  DType dtype = OD_NO_DTYPE;
  od_value value{};  // A scalar takes its dtype from where it is used.
};

using Terms = std::vector<Term>;

DType arithmetic_dtype(DType dtype) { return dtype == bool_ ? uint8 : widened(dtype); }

/// `epsilon`, `largest` or `smallest` of a float dtype. The last is the least subnormal number.
double limit_of(std::string_view name, DType dtype) {
  require(is_floating(dtype), name, " takes a float, not ", dtype);
  const int exponent_bits = dtype == float16 ? 5 : dtype == float64 ? 11 : 8;
  const int bias = (1 << (exponent_bits - 1)) - 1;
  const double epsilon = std::ldexp(1.0, exponent_bits + 1 - bits_of(dtype));
  if (name == "epsilon") {
    return epsilon;
  }
  return name == "largest" ? std::ldexp(2 - epsilon, bias) : std::ldexp(epsilon, 1 - bias);
}

class Builder {
 public:
  explicit Builder(DType common) : common_(common) {}

  Formula build(const Schema& op, Values args) && {
    Terms bound;
    for (size_t index = 0; index < args.size(); ++index) {
      Term term{.value = args[index]};
      if (const TensorView tensor = tensor_of(args[index])) {
        if (!DTypeSet::computable().contains(tensor.dtype())) {
          fail(OD_INVALID_TYPE, op.args[index].name, " must be bool or a number, not ",
               tensor.dtype());
        }
        term = {writer_.operand(args[index], tensor.dtype()), tensor.dtype()};
        term = op.args[index].promoted ? converted(term, common_) : term;
      }
      bound.push_back(term);
    }
    const Term result = evaluate(choose_formula(op, args, common_).expression, op, bound);
    const int last = place(result, dtype_of_all({result}));
    return std::move(writer_).finish(last);
  }

 private:
  /// The position of an instruction that holds `term` in `dtype`.
  int place(const Term& term, DType dtype) {
    if (term.position >= 0) {
      return writer_.cast(term.position, dtype);
    }
    require(is_scalar(term.value), "the formula computes with ", describe(term.value));
    return writer_.operand(term.value, dtype);
  }

  Term converted(const Term& term, DType dtype) {
    return {term.position < 0 ? place(term, dtype) : writer_.cast(place(term, term.dtype), dtype),
            dtype};
  }

  DType dtype_of_all(const Terms& terms) const {
    DType dtype = OD_NO_DTYPE;
    for (const Term& term : terms) {
      if (term.position >= 0) {
        dtype = dtype == OD_NO_DTYPE ? term.dtype : promote(dtype, term.dtype);
      }
    }
    dtype = dtype == OD_NO_DTYPE ? common_ : dtype;
    const auto has_scalar = [&](auto tag) {
      return std::ranges::any_of(terms, [&](const Term& term) { return term.value.tag == tag; });
    };
    if (has_scalar(OD_TAG_COMPLEX)) {
      return promote(dtype, complex64);
    }
    return has_scalar(OD_TAG_FLOAT) && !is_floating(dtype) ? promote(dtype, float32) : dtype;
  }

  Term evaluate(const Expression& expression, const Schema& op, const Terms& bound) {
    if (expression.kind == Expression::Kind::number) {
      return {.value = expression.number};
    }
    if (expression.kind != Expression::Kind::call) {
      return named(expression.word, op, bound);
    }
    if (expression.word == "fail") {
      require(expression.operands.size() == 1, "fail takes a message");
      fail(OD_INVALID_ARGUMENT, expression.operands.front().word);
    }
    Terms terms;
    for (const Expression& operand : expression.operands) {
      terms.push_back(evaluate(operand, op, bound));
    }
    if (std::ranges::count(kFormulaHelpers, expression.word) > 0) {
      return help(expression.word, terms);
    }
    const auto function = find_base_function(expression.word);
    return function ? apply(*function, terms) : call(builtin(expression.word), std::move(terms));
  }

  static Term named(const std::string& name, const Schema& op, const Terms& bound) {
    if (const auto position = op.find_parameter(name)) {
      return bound[*position];
    }
    require(is_valid(find_dtype(name)), "the formula names \"", name,
            "\", which is neither a parameter nor a dtype");
    return {.value = to_value(find_dtype(name))};
  }

  Term help(std::string_view name, const Terms& terms) const {
    require(terms.size() == (name == "or_else" ? 2 : 1), name, " cannot take ", terms.size(),
            " arguments");
    if (name == "or_else") {
      return terms[0].position < 0 && is_none(terms[0].value) ? terms[1] : terms[0];
    }
    return {.value = name == "dtype" ? to_value(dtype_of_all(terms))
                                     : to_value(limit_of(name, dtype_of_all(terms)))};
  }

  /// Another formula op, whose later parameters take their defaults.
  Term call(const Schema& op, Terms terms) {
    require(op.kind == OD_KIND_FORMULA && terms.size() <= op.args.size(),
            "the formula cannot call ", op.name, " with ", terms.size(), " arguments");
    while (terms.size() < op.args.size()) {
      terms.push_back({.value = op.args[terms.size()].default_value.value_or(kNone)});
    }
    const bool needs_floats = choose(op, terms).promotion == Promotion::floating;
    for (Term& term : terms) {
      if (needs_floats && (term.dtype == bool_ || is_integer(term.dtype))) {
        term = converted(term, float32);
      }
    }
    // What it computes from scalars alone has its own dtype, which may be a part of the caller's.
    const DType outer = std::exchange(common_, promoted_dtype(op, terms));
    const Term result = evaluate(choose(op, terms).expression, op, terms);
    common_ = outer;
    return result;
  }

  DType promoted_dtype(const Schema& op, const Terms& terms) const {
    Terms promoted;
    for (size_t index = 0; index < terms.size(); ++index) {
      if (op.args[index].takes_tensors() && op.args[index].promoted) {
        promoted.push_back(terms[index]);
      }
    }
    return dtype_of_all(promoted);
  }

  /// To the conditions, a computed term is a tensor of which only the dtype is known.
  const FormulaChoice& choose(const Schema& op, const Terms& terms) const {
    std::vector<od_tensor> tensors(terms.size());
    std::vector<od_value> args;
    for (size_t index = 0; index < terms.size(); ++index) {
      tensors[index].dtype = terms[index].dtype;
      tensors[index].rank = OD_UNKNOWN_RANK;
      args.push_back(terms[index].position < 0 ? terms[index].value : to_value(&tensors[index]));
    }
    return choose_formula(op, args, promoted_dtype(op, terms));
  }

  /// Half types pass through as they are, unless that would round a result on the way.
  Term select(const Term& condition, const Term& chosen, const Term& other) {
    const DType dtype = dtype_of_all({chosen, other});
    const auto is_wide = [&](const Term& term) {
      return is_half(term.dtype) && writer_.dtype_at(term.position) == float32;
    };
    const DType held = is_wide(chosen) || is_wide(other) ? widened(dtype) : dtype;
    const int mask = place(condition, bool_);
    const int first = place(chosen, held);
    return {writer_.apply(OD_FN_WHERE, held, mask, first, place(other, held)), dtype};
  }

  Term apply(od_function function, const Terms& terms) {
    const BaseFunction& base = kBaseFunctions[function];
    if (function == OD_FN_CAST) {
      require(terms.size() == 2 && terms[1].value.tag == OD_TAG_DTYPE,
              "cast takes a value and a dtype");
      return converted(terms[0], plain_of<DType>(terms[1].value));
    }
    require(std::ssize(terms) == base.operands, base.name, " takes ", base.operands,
            " arguments, not ", terms.size());
    if (function == OD_FN_WHERE) {
      return select(terms[0], terms[1], terms[2]);
    }
    const bool compares = base.typing == BaseFunction::Typing::comparison;
    const DType dtype = base.typing == BaseFunction::Typing::logical ? bool_ : dtype_of_all(terms);
    if ((function == OD_FN_REAL || function == OD_FN_IMAG) && !is_complex(dtype)) {
      return function == OD_FN_REAL ? terms[0] : converted({.value = to_value(0)}, dtype);
    }
    const DType held =
        base.typing == BaseFunction::Typing::logical ? bool_ : arithmetic_dtype(dtype);
    std::array<int, 2> operands{-1, -1};
    for (size_t index = 0; index < terms.size(); ++index) {
      // A scalar is compared as the tensor's dtype would store it, so that half(0.1) equals 0.1.
      operands[index] = place(
          compares && terms[index].position < 0 ? converted(terms[index], dtype) : terms[index],
          held);
    }
    return {writer_.apply(function, result_dtype(base.typing, held), operands[0], operands[1]),
            result_dtype(base.typing, dtype)};
  }

  DType common_;
  FormulaWriter writer_;
};

}  // namespace

DType result_dtype(BaseFunction::Typing typing, DType operand) {
  switch (typing) {
    case BaseFunction::Typing::comparison:
      return bool_;
    case BaseFunction::Typing::magnitude:
      return real_dtype(operand);
    case BaseFunction::Typing::pairing:
      return promote(operand, complex64);
    default:
      return operand;
  }
}

Formula build_formula(const Schema& op, Values args) {
  return Builder(operand_dtype(op, args)).build(op, args);
}

}  // namespace opdock
