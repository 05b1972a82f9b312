#include "registry/expression.hpp"

#include <algorithm>
#include <charconv>
#include <numbers>
#include <span>

#include "opdock/value.hpp"

namespace opdock {
namespace {

struct Operator {
  std::string_view token;
  std::string_view function;
};

constexpr std::array kOr{Operator{"or", "logical_or"}};
constexpr std::array kAnd{Operator{"and", "logical_and"}};
constexpr std::array kComparisons{Operator{"==", "equal"},      Operator{"!=", "ne"},
                                  Operator{"<=", "less_equal"}, Operator{">=", "greater_equal"},
                                  Operator{"<", "less"},        Operator{">", "greater"}};
constexpr std::array kSums{Operator{"+", "add"}, Operator{"-", "sub"}};
constexpr std::array kProducts{Operator{"*", "mul"}, Operator{"/", "div"},
                               Operator{"%", "remainder"}};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

template <class... Operands>
Expression call(std::string_view function, Operands&&... operands) {
  Expression result{.kind = Expression::Kind::call, .word = std::string(function)};
  (result.operands.push_back(std::forward<Operands>(operands)), ...);
  return result;
}

class Parser {
 public:
  explicit Parser(std::string_view source) : source_(source), rest_(source) {}

  Expression whole() {
    Expression result = disjunction();
    skip_spaces();
    if (!rest_.empty()) {
      unexpected("an operator");
    }
    return result;
  }

 private:
  Expression disjunction() {
    constexpr int kMaxDepth = 64;
    require(++depth_ <= kMaxDepth, "the expression is nested more than ", kMaxDepth,
            " levels deep");
    Expression result = chain(kOr, &Parser::conjunction);
    --depth_;
    return result;
  }

  Expression conjunction() { return chain(kAnd, &Parser::negation); }
  Expression negation() { return accept("not") ? call("logical_not", negation()) : comparison(); }

  Expression comparison() {
    Expression left = sum();
    if (const Operator* found = accept_one(kComparisons)) {
      return call(found->function, std::move(left), sum());
    }
    if (accept("not")) {
      expect("in");
      return call("logical_not", call("contains", sum(), std::move(left)));
    }
    return accept("in") ? call("contains", sum(), std::move(left)) : std::move(left);
  }

  Expression sum() { return chain(kSums, &Parser::product); }
  Expression product() { return chain(kProducts, &Parser::signed_term); }

  Expression signed_term() {
    if (!accept("-")) {
      return indexed();
    }
    Expression term = signed_term();
    if (term.kind != Expression::Kind::number) {
      return call("neg", std::move(term));
    }
    term.number = term.number.tag == OD_TAG_FLOAT ? to_value(-term.number.as.real)
                                                  : to_value(-term.number.as.integer);
    return term;
  }

  Expression indexed() {
    Expression result = atom();
    while (accept("[")) {
      result = call("index", std::move(result), disjunction());
      expect("]");
    }
    return result;
  }

  Expression atom() {
    if (accept("(")) {
      Expression inner = disjunction();
      expect(")");
      return inner;
    }
    if (accept("[")) {
      return arguments("list", "]");
    }
    if (rest_.starts_with('"') || rest_.starts_with('\'')) {
      return quoted();
    }
    const std::string_view word = take_word();
    // `nan` is left free, as the name of a parameter.
    if (const auto number = word == "pi" ? to_value(std::numbers::pi) : parse_number(word);
        number && word != "nan") {
      return {.kind = Expression::Kind::number, .number = *number};
    }
    require(!is_digit(word.front()), "\"", word, "\" is not a number");
    return accept("(") ? arguments(word, ")")
                       : Expression{.kind = Expression::Kind::name, .word = std::string(word)};
  }

  Expression quoted() {
    const size_t end = rest_.find(rest_.front(), 1);
    require(end != std::string_view::npos, "a quotation is not closed in \"", source_, "\"");
    Expression result{.kind = Expression::Kind::string,
                      .word = std::string(rest_.substr(1, end - 1))};
    rest_.remove_prefix(end + 1);
    return result;
  }

  Expression arguments(std::string_view function, std::string_view closer) {
    Expression result = call(function);
    while (!accept(closer)) {
      if (!result.operands.empty() && !accept(",")) {
        unexpected(text("\",\" or \"", closer, "\""));
      }
      result.operands.push_back(disjunction());
    }
    return result;
  }

  Expression chain(std::span<const Operator> operators, Expression (Parser::*operand)()) {
    Expression left = (this->*operand)();
    while (const Operator* found = accept_one(operators)) {
      left = call(found->function, std::move(left), (this->*operand)());
    }
    return left;
  }

  std::string_view take_word() {
    const bool numeric = !rest_.empty() && is_digit(rest_.front());
    size_t end = 0;
    const auto continues = [&](char letter) {
      const bool sign = (letter == '-' || letter == '+') && end > 0 &&
                        (rest_[end - 1] == 'e' || rest_[end - 1] == 'E');
      return is_word_letter(letter) || (numeric && (letter == '.' || sign));
    };
    while (end < rest_.size() && continues(rest_[end])) {
      ++end;
    }
    if (end == 0) {
      unexpected("a value");
    }
    const std::string_view word = rest_.substr(0, end);
    rest_.remove_prefix(end);
    return word;
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool accept(std::string_view token) {
    skip_spaces();
    const bool runs_on = is_word_letter(token.back()) && rest_.size() > token.size() &&
                         is_word_letter(rest_[token.size()]);
    if (!rest_.starts_with(token) || runs_on) {
      return false;
    }
    rest_.remove_prefix(token.size());
    return true;
  }

  const Operator* accept_one(std::span<const Operator> operators) {
    const auto found = std::ranges::find_if(
        operators, [this](const Operator& each) { return accept(each.token); });
    return found == operators.end() ? nullptr : &*found;
  }

  void expect(std::string_view token) {
    if (!accept(token)) {
      unexpected(text("\"", token, "\""));
    }
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    fail(OD_INVALID_ARGUMENT, "expected ", wanted, " at column ", source_.size() - rest_.size() + 1,
         " of \"", source_, "\"");
  }

  std::string_view source_;
  std::string_view rest_;
  int depth_ = 0;
};

template <class T>
std::optional<od_value> parse_whole(std::string_view word) {
  T number{};
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  return error == std::errc() && end == word.end() ? std::optional(to_value(number)) : std::nullopt;
}

}  // namespace

std::optional<od_value> parse_number(std::string_view word) {
  const std::string lower = lower_case(word);
  if (lower == "true" || lower == "false") {
    return to_value(lower == "true");
  }
  const auto integer = parse_whole<int64_t>(word);
  return integer ? integer : parse_whole<double>(word);
}

Expression parse_expression(std::string_view source) {
  require(source.size() <= kMaxExpressionLength, "the expression is longer than ",
          kMaxExpressionLength, " characters");
  return Parser(source).whole();
}

Expression parse_expression(const Document& node) {
  const std::string& source = node.string();
  try {
    return parse_expression(source);
  } catch (const Error& error) {
    node.reject(error.what());
  }
}

}  // namespace opdock
