#include <algorithm>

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

class Builder {
 public:
  explicit Builder(DType common) : common_(common) {}

  Formula build(const Schema& op, Values args) && {
    Terms bound;
    for (size_t index = 0; index < args.size(); ++index) {
      Term term{.value = args[index]};
      if (const TensorView tensor = tensor_of(args[index])) {
        term = {writer_.operand(args[index], tensor.dtype()), tensor.dtype()};
        term = op.args[index].promoted ? converted(term, common_) : term;
      }
      bound.push_back(term);
    }
    const Term result = evaluate(choose_formula(op, args).expression, op, bound);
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
    const bool has_fraction =
        std::ranges::any_of(terms, [](const Term& term) { return term.value.tag == OD_TAG_FLOAT; });
    return has_fraction ? promote(dtype, is_floating(dtype) ? dtype : float32) : dtype;
  }

  Term evaluate(const Expression& expression, const Schema& op, const Terms& bound) {
    if (expression.kind == Expression::Kind::number) {
      return {.value = expression.number};
    }
    if (expression.kind != Expression::Kind::call) {
      const auto position = op.find_parameter(expression.word);
      require(position.has_value(), "the formula names \"", expression.word,
              "\", which is not a parameter");
      return bound[*position];
    }
    Terms terms;
    for (const Expression& operand : expression.operands) {
      terms.push_back(evaluate(operand, op, bound));
    }
    const auto function = find_base_function(expression.word);
    return function ? apply(*function, terms) : call(builtin(expression.word), std::move(terms));
  }

  /// Another formula op, whose later parameters take their defaults.
  Term call(const Schema& op, Terms terms) {
    require(op.kind == OD_KIND_FORMULA && terms.size() <= op.args.size(),
            "the formula cannot call ", op.name, " with ", terms.size(), " arguments");
    std::vector<od_value> known(terms.size());
    std::ranges::transform(terms, known.begin(), &Term::value);
    const FormulaChoice& choice = choose_formula(op, known);
    for (Term& term : terms) {
      if (choice.promotion == Promotion::floating && term.position >= 0 &&
          (term.dtype == bool_ || is_integer(term.dtype))) {
        term = converted(term, float32);
      }
    }
    while (terms.size() < op.args.size()) {
      terms.push_back({.value = op.args[terms.size()].default_value.value_or(kNone)});
    }
    return evaluate(choice.expression, op, terms);
  }

  Term apply(od_function function, const Terms& terms) {
    const BaseFunction& base = kBaseFunctions[function];
    if (function == OD_FN_CAST) {
      require(terms.size() == 2 && terms[1].value.tag == OD_TAG_DTYPE,
              "cast takes a value and a dtype parameter");
      return converted(terms[0], plain_of<DType>(terms[1].value));
    }
    require(std::ssize(terms) == base.operands, base.name, " takes ", base.operands,
            " arguments, not ", terms.size());
    if (function == OD_FN_WHERE) {
      const DType dtype = dtype_of_all({terms[1], terms[2]});
      const int condition = place(terms[0], bool_);
      const int chosen = place(terms[1], dtype);
      return {writer_.apply(function, dtype, condition, chosen, place(terms[2], dtype)), dtype};
    }
    const bool compares = base.typing == BaseFunction::Typing::comparison;
    const DType dtype = base.typing == BaseFunction::Typing::logical ? bool_ : dtype_of_all(terms);
    const DType held =
        base.typing == BaseFunction::Typing::logical ? bool_ : arithmetic_dtype(dtype);
    std::array<int, 2> operands{-1, -1};
    for (size_t index = 0; index < terms.size(); ++index) {
      // A scalar is compared as the tensor's dtype would store it, so that half(0.1) equals 0.1.
      operands[index] = place(
          compares && terms[index].position < 0 ? converted(terms[index], dtype) : terms[index],
          held);
    }
    const auto result_of = [&](DType operand) {
      if (compares) {
        return bool_;
      }
      return base.typing == BaseFunction::Typing::magnitude ? real_dtype(operand) : operand;
    };
    return {writer_.apply(function, result_of(held), operands[0], operands[1]), result_of(dtype)};
  }

  DType common_;
  FormulaWriter writer_;
};

}  // namespace

Formula build_formula(const Schema& op, Values args) {
  return Builder(operand_dtype(op, args)).build(op, args);
}

}  // namespace opdock
