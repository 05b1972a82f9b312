#include "registry/condition.hpp"

#include <deque>

#include "registry/schema.hpp"
#include "tests/support/errors.hpp"

namespace opdock::test {
namespace {

class ConditionTest : public testing::Test {
 protected:
  od_value tensor(const Dims& sizes, DType dtype = float32) {
    od_tensor& made = tensors_.emplace_back();
    made.dtype = dtype;
    made.rank = sizes.size();
    made.sizes = sizes_.emplace_back(sizes).data();
    return to_value(&made);
  }

  std::optional<bool> holds(const std::string& source, std::optional<std::vector<od_value>> args,
                            std::optional<std::string_view> variant = {}) const {
    const Document node = Document::from_yaml("'" + source + "'", "limit.yaml");
    const Condition condition(&node);
    condition.check_names(op_);
    return condition.holds(
        {op_, args ? std::optional<Values>(*args) : std::nullopt, float16, variant});
  }

 private:
  std::deque<od_tensor> tensors_;
  std::deque<Dims> sizes_;
  Schema op_{Document::from_yaml(R"(
name: sample
summary: An op with a parameter of each kind that limits speak of.
args: {input: tensor, mask: {type: tensor, default: null}, mode: {type: int, default: 0}}
returns: tensor
kind: primitive)",
                                 "sample.yaml"),
             "test", 0};
};

// The next five are the kinds of caveat that MindSpore documents for dense, moe_token_permute,
// remainder, prompt_flash_attention and rms_norm.

TEST_F(ConditionTest, RelatesTheRanksOfAnOptionalAndARequiredOperand) {
  const std::string limit = "is_none(mask) or rank(mask) == 1 or rank(input) <= 6";
  EXPECT_EQ(holds(limit, {{tensor(Dims::filled(7, 1))}}), true);
  EXPECT_EQ(holds(limit, {{tensor(Dims::filled(7, 1)), tensor({2})}}), true);
  EXPECT_EQ(holds(limit, {{tensor(Dims::filled(7, 1)), tensor({2, 2})}}), false);
}

TEST_F(ConditionTest, BoundsOneSizeAtOneRank) {
  const std::string limit =
      R"(dtype(input) == "bfloat16" and (rank(mask) != 2 or sizes(mask)[1] <= 512))";
  EXPECT_EQ(holds(limit, {{tensor({1}, bfloat16), tensor({9999})}}), true);
  EXPECT_EQ(holds(limit, {{tensor({1}, bfloat16), tensor({1, 513})}}), false);
  EXPECT_EQ(holds(limit, {{tensor({1}), tensor({1, 512})}}), false);
}

TEST_F(ConditionTest, BoundsTheCountOfElements) {
  EXPECT_EQ(holds("count(input) <= 1000000 and rank(input) <= 8", {{tensor({1000, 1000})}}), true);
  EXPECT_EQ(holds("count(input) <= 1000000 and rank(input) <= 8", {{tensor({1000, 1001})}}), false);
}

TEST_F(ConditionTest, TiesAShapeToAMode) {
  const std::string limit =
      "mode not in [2, 3, 4] or sizes(mask) in [[2048, 2048], [sizes(input)[0], 1, 2048, 2048]]";
  EXPECT_EQ(holds(limit, {{tensor({5}), tensor({5, 1, 2048, 2048}), to_value(3)}}), true);
  EXPECT_EQ(holds(limit, {{tensor({4}), tensor({5, 1, 2048, 2048}), to_value(3)}}), false);
  EXPECT_EQ(holds(limit, {{tensor({4}), tensor({7})}}), true);
}

TEST_F(ConditionTest, NamesAVariant) {
  EXPECT_EQ(holds(R"(variant == "a2")", std::nullopt, "a2"), true);
  EXPECT_EQ(holds(R"(variant == "a2")", std::nullopt, "a1"), false);
}

TEST_F(ConditionTest, StaysOpenOnlyWhileTheUnknownPartMatters) {
  EXPECT_EQ(holds("rank(input) < 3", std::nullopt), std::nullopt);
  EXPECT_EQ(holds(R"(dtype == "float16" or rank(input) < 3)", std::nullopt), true);
  EXPECT_EQ(holds("is_integer(dtype) and rank(input) < 3", std::nullopt), false);
}

TEST_F(ConditionTest, RefusesUnknownNames) {
  EXPECT_ERROR(holds("rank(imput) < 3", std::nullopt),
               "limit.yaml:1: sample has no parameter \"imput\"; did you mean input?");
  EXPECT_ERROR(holds("rnak(input) < 3", std::nullopt),
               "unknown function \"rnak\"; did you mean rank?");
  EXPECT_ERROR(holds("rank(input, 1)", std::nullopt), "rank takes 1 arguments, not 2");
}

}  // namespace
}  // namespace opdock::test
