#include "registry/promotion.hpp"

#include "tests/support/errors.hpp"

namespace opdock::test {
namespace {

DType with_scalar(DType dtype, const od_value& scalar, Promotion promotion = Promotion::common) {
  od_tensor tensor{};
  tensor.dtype = dtype;
  return promote(std::array{to_value(&tensor), scalar}, promotion);
}

// The expected dtypes are those that MindSpore's mul gives.
TEST(Promotion, OfTwoTensorsIsMindSpores) {
  for (const auto& [left, right, expected] :
       std::to_array<std::array<DType, 3>>({{bool_, uint16, uint16},
                                            {int8, uint8, int16},
                                            {int32, uint8, int32},
                                            {int8, int64, int64},
                                            {int64, float16, float16},
                                            {float16, bfloat16, float32},
                                            {float32, float64, float64},
                                            {int64, complex64, complex64},
                                            {float64, complex64, complex128}})) {
    EXPECT_EQ(promote(left, right), expected) << left << " and " << right;
    EXPECT_EQ(promote(right, left), expected) << right << " and " << left;
  }
}

TEST(Promotion, NeverSendsIntegersThroughAFloat) {
  EXPECT_EQ(promote(uint32, int8), int64);
  EXPECT_ERROR(promote(uint64, int8), "no dtype holds both uint64 and int8");
}

TEST(Promotion, LetsAScalarChangeOnlyTheClassOfTheDType) {
  EXPECT_EQ(with_scalar(int8, to_value(1)), int8);
  EXPECT_EQ(with_scalar(bool_, to_value(1)), int64);
  EXPECT_EQ(with_scalar(int64, to_value(1.5)), float32);
  EXPECT_EQ(with_scalar(float16, to_value(1.5)), float16);
  EXPECT_EQ(with_scalar(float64, to_value(std::complex(0.0, 1.0))), complex128);
}

TEST(Promotion, TreatsAnIntegerThatDoesNotFitAsTheSpecSays) {
  EXPECT_ERROR(with_scalar(int8, to_value(128)), "128 does not fit int8");
  EXPECT_ERROR(with_scalar(uint8, to_value(-1)), "-1 does not fit uint8");
  EXPECT_EQ(with_scalar(int8, to_value(-128)), int8);
  EXPECT_EQ(with_scalar(int8, to_value(200), Promotion::wrapping), int8);
  EXPECT_EQ(with_scalar(int8, to_value(200), Promotion::exact), int64);
}

}  // namespace
}  // namespace opdock::test
