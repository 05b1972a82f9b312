#include "registry/expression.hpp"

#include "registry/value_arena.hpp"
#include "tests/support/errors.hpp"

namespace opdock::test {
namespace {

std::string as_calls(const Expression& expression) {
  if (expression.kind != Expression::Kind::call) {
    return expression.kind == Expression::Kind::number ? describe(expression.number)
                                                       : expression.word;
  }
  std::string operands;
  for (const Expression& operand : expression.operands) {
    operands += (operands.empty() ? "" : " ") + as_calls(operand);
  }
  return text(expression.word, "(", operands, ")");
}

TEST(Expression, FollowsPythonsPrecedence) {
  EXPECT_EQ(as_calls(parse_expression("a - b - c * -d")), "sub(sub(a b) mul(c neg(d)))");
  EXPECT_EQ(as_calls(parse_expression("not a < 1 or b and c")),
            "logical_or(logical_not(less(a 1)) logical_and(b c))");
  EXPECT_EQ(as_calls(parse_expression("f(x)[-1] not in [2.5e-1, 'y']")),
            "logical_not(contains(list(0.25 y) index(f(x) -1)))");
}

TEST(Expression, TellsKeywordsFromNamesThatStartWithThem) {
  EXPECT_EQ(as_calls(parse_expression("notice or order")), "logical_or(notice order)");
}

TEST(Expression, NamesThePlaceOfAMistake) {
  EXPECT_ERROR(parse_expression("f(a b)"), "expected \",\" or \")\" at column 5");
  EXPECT_ERROR(parse_expression("a +"), "expected a value at column 4");
  EXPECT_ERROR(parse_expression("1x"), "\"1x\" is not a number");
  EXPECT_ERROR(parse_expression("'open"), "not closed");
}

TEST(Expression, RefusesInputPastItsLimits) {
  EXPECT_ERROR(parse_expression(std::string(1000, '(')), "nested more than 64 levels");
  EXPECT_ERROR(parse_expression(std::string(kMaxExpressionLength + 1, '1')), "longer than");
}

}  // namespace
}  // namespace opdock::test
