#include "registry/condition.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "registry/promotion.hpp"
#include "registry/schema.hpp"
#include "registry/suggestion.hpp"

namespace opdock {
namespace {

/// A value within a condition. Truth is a number, and dtypes and enums are their names.
struct Term {
  enum class Kind : uint8_t { open, none, number, string, list, tensor };

  Kind kind = Kind::open;
  double number = 0;
  std::string_view string{};
  std::vector<Term> items{};
  const od_tensor* tensor = nullptr;
  DType dtype = OD_NO_DTYPE;

  bool is_open() const { return kind == Kind::open || std::ranges::any_of(items, &Term::is_open); }
  bool is_true() const { return kind == Kind::number ? number != 0 : kind != Kind::none; }

  friend bool operator==(const Term& left, const Term& right) {
    return left.kind == right.kind && left.number == right.number && left.string == right.string &&
           left.items == right.items && left.tensor == right.tensor;
  }
};

using Terms = std::span<const Term>;

Term none() { return {.kind = Term::Kind::none}; }
Term number(double value) { return {.kind = Term::Kind::number, .number = value}; }
Term truth(bool value) { return number(value ? 1 : 0); }
Term integer(int64_t value) {
  return value == kUnknown ? Term() : number(static_cast<double>(value));
}
Term string(std::string_view value) { return {.kind = Term::Kind::string, .string = value}; }
Term dtype_name(DType dtype) { return is_valid(dtype) ? string(name_of(dtype)) : Term(); }

template <class Range, class Convert>
Term list(const Range& range, Convert convert) {
  Term result{.kind = Term::Kind::list};
  std::ranges::transform(range, std::back_inserter(result.items), convert);
  return result;
}

Term term_of(const od_value& value, const Parameter& parameter) {
  switch (value.tag) {
    case OD_TAG_NONE:
      return none();
    case OD_TAG_DTYPE:
      return dtype_name(plain_of<DType>(value));
    case OD_TAG_ENUM:
      return string(parameter.choices.at(value.as.integer));
    case OD_TAG_STRING:
      return string(string_of(value));
    case OD_TAG_TENSOR:
      return {
          .kind = Term::Kind::tensor, .tensor = value.as.tensor, .dtype = value.as.tensor->dtype};
    case OD_TAG_LIST:
      return list(items_of(value), [&](const od_value& item) { return term_of(item, parameter); });
    case OD_TAG_DEFAULT:
      return term_of(parameter.default_value.value_or(kNone), parameter);
    case OD_TAG_FORMULA:
    case OD_TAG_GRAPH:
      return truth(true);
    default:
      break;
  }
  // One plan serves every value of a scalar operand, so no choice may depend on that value.
  if (parameter.takes_scalars()) {
    return {.kind = Term::Kind::tensor, .dtype = scalar_dtype(value)};
  }
  return value.tag == OD_TAG_INT ? integer(value.as.integer) : number(real_of(value));
}

Term sizes_of(const Term& term) {
  if (term.kind != Term::Kind::tensor) {
    return none();
  }
  if (term.tensor == nullptr) {
    return list(Dims(), integer);
  }
  return term.tensor->rank == OD_UNKNOWN_RANK ? Term()
                                              : list(TensorView(term.tensor).sizes(), integer);
}

Term length_of(const Term& term) {
  return term.kind == Term::Kind::list ? integer(std::ssize(term.items)) : term;
}

Term dtype_of_term(const Term& term) {
  if (term.kind == Term::Kind::string) {
    return term;
  }
  return term.kind == Term::Kind::tensor ? dtype_name(term.dtype) : none();
}

template <bool (*kTest)(DType)>
Term dtype_is(Terms terms) {
  const Term name = dtype_of_term(terms[0]);
  return name.is_open() ? name : truth(kTest(find_dtype(name.string)));
}

/// Folds the numbers among the terms and within their lists.
template <class Combine>
Term fold(Terms terms, double initial, Combine combine) {
  for (const Term& term : terms) {
    if (term.is_open()) {
      return {};
    }
    if (term.kind == Term::Kind::list) {
      initial = fold(term.items, initial, combine).number;
    } else if (term.kind == Term::Kind::number) {
      initial = combine(initial, term.number);
    }
  }
  return number(initial);
}

/// Arithmetic on anything but numbers gives none, and an ordering of them is false.
template <class Operation>
Term numeric(Terms terms) {
  using Outcome = decltype(Operation()(0.0, 0.0));
  if (terms[0].kind != Term::Kind::number || terms[1].kind != Term::Kind::number) {
    return std::is_same_v<Outcome, bool> ? truth(false) : none();
  }
  return number(static_cast<double>(Operation()(terms[0].number, terms[1].number)));
}

Term item_of(Terms terms) {
  const auto size = static_cast<double>(terms[0].items.size());
  const double position = terms[1].number < 0 ? terms[1].number + size : terms[1].number;
  return position >= 0 && position < size ? terms[0].items[static_cast<size_t>(position)] : none();
}

struct Remainder {
  double operator()(double left, double right) const {
    return left - (std::floor(left / right) * right);
  }
};

constexpr int kAnyCount = -1;

struct Function {
  std::string_view name;
  int operands;
  Term (*apply)(Terms);
};

constexpr std::array kFunctions = std::to_array<Function>({
    {"add", 2, numeric<std::plus<>>},
    {"sub", 2, numeric<std::minus<>>},
    {"mul", 2, numeric<std::multiplies<>>},
    {"div", 2, numeric<std::divides<>>},
    {"remainder", 2, numeric<Remainder>},
    {"less", 2, numeric<std::less<>>},
    {"less_equal", 2, numeric<std::less_equal<>>},
    {"greater", 2, numeric<std::greater<>>},
    {"greater_equal", 2, numeric<std::greater_equal<>>},
    {"neg", 1, [](Terms terms) { return number(-terms[0].number); }},
    {"equal", 2, [](Terms terms) { return truth(terms[0] == terms[1]); }},
    {"ne", 2, [](Terms terms) { return truth(terms[0] != terms[1]); }},
    {"logical_not", 1, [](Terms terms) { return truth(!terms[0].is_true()); }},
    {"logical_and", 2, [](Terms terms) { return truth(terms[0].is_true() && terms[1].is_true()); }},
    {"logical_or", 2, [](Terms terms) { return truth(terms[0].is_true() || terms[1].is_true()); }},
    {"list", kAnyCount, [](Terms terms) { return list(terms, std::identity()); }},
    {"index", 2, item_of},
    {"contains", 2,
     [](Terms terms) { return truth(std::ranges::count(terms[0].items, terms[1]) > 0); }},
    {"len", 1, [](Terms terms) { return length_of(terms[0]); }},
    {"max", kAnyCount, [](Terms terms) { return fold(terms, -HUGE_VAL, std::ranges::max); }},
    {"min", kAnyCount, [](Terms terms) { return fold(terms, HUGE_VAL, std::ranges::min); }},
    {"prod", kAnyCount, [](Terms terms) { return fold(terms, 1, std::multiplies()); }},
    {"sizes", 1, [](Terms terms) { return sizes_of(terms[0]); }},
    {"rank", 1, [](Terms terms) { return length_of(sizes_of(terms[0])); }},
    {"count", 1,
     [](Terms terms) { return fold(std::array{sizes_of(terms[0])}, 1, std::multiplies()); }},
    {"dtype", 1, [](Terms terms) { return dtype_of_term(terms[0]); }},
    {"is_none", 1, [](Terms terms) { return truth(terms[0].kind == Term::Kind::none); }},
    {"is_tensor", 1, [](Terms terms) { return truth(terms[0].tensor != nullptr); }},
    {"is_integer", 1, dtype_is<is_integer>},
    {"is_floating", 1, dtype_is<is_floating>},
    {"is_complex", 1, dtype_is<is_complex>},
});

constexpr std::array<std::string_view, 4> kFacts{"dtype", "variant", "eager", "none"};

const Function* find_function(std::string_view name) {
  const auto* found = std::ranges::find(kFunctions, name, &Function::name);
  return found == kFunctions.end() ? nullptr : found;
}

Term look_up(const std::string& name, const Facts& facts) {
  if (const auto position = facts.op.find_parameter(name)) {
    if (!facts.args) {
      return {};
    }
    return term_of(*position < facts.args->size() ? (*facts.args)[*position] : kDefault,
                   facts.op.args[*position]);
  }
  if (name == "dtype") {
    return dtype_name(facts.dtype);
  }
  if (name == "variant") {
    return facts.variant ? string(*facts.variant) : Term();
  }
  if (name == "eager") {
    return facts.eager ? truth(*facts.eager) : Term();
  }
  return none();
}

Term evaluate(const Expression& expression, const Facts& facts) {
  switch (expression.kind) {
    case Expression::Kind::number:
      return number(real_of(expression.number));
    case Expression::Kind::string:
      return string(expression.word);
    case Expression::Kind::name:
      return look_up(expression.word, facts);
    case Expression::Kind::call:
      break;
  }
  const std::vector<Term> terms = list(expression.operands, [&](const Expression& each) {
                                    return evaluate(each, facts);
                                  }).items;
  if (std::ranges::none_of(terms, &Term::is_open)) {
    return find_function(expression.word)->apply(terms);
  }
  // One known operand can settle `and` and `or`.
  const bool is_or = expression.word == "logical_or";
  const auto settles = [&](const Term& term) { return !term.is_open() && term.is_true() == is_or; };
  return (is_or || expression.word == "logical_and") && std::ranges::any_of(terms, settles)
             ? truth(is_or)
             : Term();
}

void check(const Expression& expression, const Schema& op) {
  std::vector<std::string_view> known;
  if (expression.kind == Expression::Kind::name) {
    known.assign(kFacts.begin(), kFacts.end());
    std::ranges::transform(op.args, std::back_inserter(known),
                           [](const Parameter& each) { return std::string_view(each.name); });
    require(std::ranges::count(known, expression.word) > 0, op.source.at("name").scalar,
            " has no parameter \"", expression.word, "\"", suggestion(expression.word, known));
  } else if (expression.kind == Expression::Kind::call) {
    std::ranges::transform(kFunctions, std::back_inserter(known), &Function::name);
    const Function* function = find_function(expression.word);
    if (function == nullptr) {
      fail(OD_INVALID_ARGUMENT, "unknown function \"", expression.word, "\"",
           suggestion(expression.word, known));
    }
    require(
        function->operands == kAnyCount || function->operands == std::ssize(expression.operands),
        function->name, " takes ", function->operands, " arguments, not ",
        expression.operands.size());
  }
  for (const Expression& operand : expression.operands) {
    check(operand, op);
  }
}

}  // namespace

Condition::Condition(const Document* node) {
  if (node != nullptr) {
    expression_ = parse_expression(*node);
    source_ = node->scalar;
    place_ = node->place();
  }
}

void Condition::check_names(const Schema& op) const {
  try {
    if (expression_) {
      check(*expression_, op);
    }
  } catch (const Error& error) {
    fail(error.code(), place_, ": ", error.what());
  }
}

std::optional<bool> Condition::holds(const Facts& facts) const {
  if (!expression_) {
    return true;
  }
  const Term answer = evaluate(*expression_, facts);
  return answer.is_open() ? std::nullopt : std::optional(answer.is_true());
}

}  // namespace opdock
