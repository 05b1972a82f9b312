// The nccl plugin's host logic, on stand-ins. It runs alone, and test_nccl.py starts several ranks.
#include "tests/support/cuda/comparison.hpp"

namespace opdock::test {
namespace {

class Nccl : public OnSimulatedGpu {
 protected:
  Nccl() : OnSimulatedGpu("cudnn") {}

  /// The matrix of the rank that is `distance` behind this one.
  Tensor matrix_behind(int64_t distance) const {
    return counting({2, 2}) + (10 * ((place_[0] + (place_[1] * distance) - distance) % place_[1]));
  }

  std::vector<int64_t> place_ = ops::group_place("world").to_vector<int64_t>();
};

TEST_F(Nccl, AnExchangeWaitsForItsOperandAndIsWaitedFor) {
  const Tensor own = matrix_behind(0).to(device_);
  for (int64_t distance = 0; distance < 5; ++distance) {
    const Tensor theirs = matrix_behind(distance);
    expect_same(ops::exchange(ops::matmul(own, own), "world", distance),
                ops::matmul(theirs, theirs));
  }
}

TEST_F(Nccl, AProductIsOnAnotherStreamThanItsExchange) {
  const Tensor own = matrix_behind(0).to(device_);
  simulator::take_history();
  const auto [received, product] = ops::exchange_beside_matmul(own, "world", 1, own, own);
  const auto waits = simulator::take_history().waits;
  ASSERT_EQ(waits.size(), 2);
  EXPECT_NE(waits[0].first, waits[0].second);
  EXPECT_EQ(waits[1], std::pair(waits[0].second, waits[0].first));
  expect_same(received, matrix_behind(1));
  expect_same(product, ops::matmul(matrix_behind(0), matrix_behind(0)));
}

TEST_F(Nccl, UnequalSizesFailOnEveryRank) {
  if (place_[1] == 1) {
    GTEST_SKIP() << "it needs several ranks";
  }
  EXPECT_ERROR(ops::exchange(counting({place_[0]}).to(device_), "world", 1),
               "rank 1 has an exchange of float32[1]");
  expect_same(ops::exchange(matrix_behind(0).to(device_), "world", 1), matrix_behind(1));
}

TEST_F(Nccl, ARankKeepsToOneGpu) {
  expect_same(ops::exchange(matrix_behind(0).to("cuda:1"), "world", 1), matrix_behind(1));
  EXPECT_ERROR(ops::exchange(matrix_behind(0).to("cuda:0"), "world", 1), "a rank has one GPU");
}

}  // namespace
}  // namespace opdock::test
