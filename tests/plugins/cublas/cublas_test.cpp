#include "tests/support/cuda/comparison.hpp"
#include "tests/support/cuda/cublas_simulator.hpp"

namespace opdock::test {
namespace {

using cublas::library;

class Cublas : public OnSimulatedGpu {
 protected:
  Cublas() : OnSimulatedGpu("cudnn") {
    library().relu_keeps_nan = library().has_algorithms = true;
    library().products = library().searches = 0;
  }

  /// A batch of matrices, with its axes in any order in memory, gaps, and any alignment.
  Operand any_view(Dims sizes) {
    const int batch_rank = sizes.size() - 2;
    Dims order = Dims::range(0, sizes.size());
    std::ranges::shuffle(order, random_);
    std::swap(*std::ranges::find(order, batch_rank + (random_() % 2)), order.back());
    Dims padded;
    for (int axis = 0; axis < sizes.size(); ++axis) {
      sizes[axis] = axis < batch_rank && random_() % 4 == 0 ? 1 : sizes[axis];
      padded.push_back(sizes[axis] + (random_() % 3 == 0 ? 1 : 0));
    }
    return {sizes, dense_strides(padded, order), static_cast<int64_t>(random_() % 3)};
  }
};

Tensor multiply(const Tensors& x) { return ops::matmul(x[0], x[1]); }
Tensor dense(const Tensors& x) { return ops::relu(multiply(x) + x[2]); }

TEST_F(Cublas, ViewsOfEveryDtypeGiveTheCpusProduct) {
  const auto size = [&] { return static_cast<int64_t>(1 + (random_() % 4)); };
  for (const DType dtype : {float16, bfloat16, float32, float64, complex64, complex128}) {
    for (int trial = 0; trial < 60; ++trial) {
      Dims batch;
      while (batch.size() < trial % 4) {
        batch.push_back(size());
      }
      const int64_t depth = size();
      compare(multiply,
              {any_view(Dims(batch).append(Dims{size(), depth})),
               any_view(batch.append(Dims{depth, size()}))},
              dtype);
    }
  }
}

TEST_F(Cublas, VectorsAreRowsAndColumnsWithAnyStep) {
  compare(multiply, {{{5}, {3}}, {{5}, {2}}});
  compare(multiply, {{{5}}, {{2, 5, 3}}});
  compare(multiply, {{.sizes = {2, 3, 5}, .has_nan = true}, {{5}, {2}}});
}

TEST_F(Cublas, ABatchIsOneCallWhereOneStrideWalksIt) {
  compare(multiply, {{{2, 3, 4, 5}}, {{2, 3, 5, 6}}});
  compare(multiply, {{{4, 5}}, {{2, 3, 5, 6}}});
  EXPECT_EQ(library().products.exchange(0), 2);
  // Seven heads that lie side by side in each of two sequences.
  compare(multiply, {{{2, 7, 3, 4}, {84, 4, 28, 1}}, {{2, 7, 4, 3}, {84, 4, 1, 28}}});
  EXPECT_EQ(library().products, 2);
}

TEST_F(Cublas, OnePlanServesEveryAlignmentWithoutAnotherSearch) {
  compare(multiply, {{{4, 8}}, {{8, 4}}}, float16);
  EXPECT_EQ(library().alignment, 16);
  library().searches = 0;
  compare(multiply, {{{4, 8}}, {{8, 4}, {}, 1}}, float16);
  EXPECT_EQ(library().alignment, 2);
  EXPECT_EQ(library().searches, 0);
}

TEST_F(Cublas, AResultIsWrittenIntoAViewThatIsNotAligned) {
  compare(
      [](const Tensors& x) {
        Op("matmul").into(x[2], x[0], x[1]);
        return x[2];
      },
      {{{2, 3, 4}}, {{2, 4, 5}}, {{2, 3, 5}, {}, 1}});
}

TEST_F(Cublas, PrecisionIsNotLowered) {
  const float fine = 1 + 0x1p-12F;
  const Tensor left = Tensor::from({fine}, {1, 1}).to(device_);
  EXPECT_THAT(floats(ops::matmul(left, Tensor::from({1.0F}, {1, 1}).to(device_))),
              ElementsAre(fine));
  const Tensor ones = ops::ones({768}, bfloat16).to(device_);
  EXPECT_EQ(ops::cast(ops::matmul(ones, ones).to("cpu"), float32).item<float>(), 768);
}

TEST_F(Cublas, BiasResidualScaleAndReluAreFused) {
  const Operand input{.sizes = {2, 3, 4}, .has_nan = true};
  for (const DType dtype : {float32, float64}) {
    EXPECT_THAT(library_steps(dense, {input, {{4, 5}}, {{5}, {}, 1}}, dtype),
                ElementsAre("matmul+add+relu cublas"));
  }
  const auto residual = [](const Tensors& x) { return multiply(x) / 8 + x[2] + x[3]; };
  EXPECT_THAT(library_steps(residual, {input, {{4, 5}}, {{5}}, {{2, 3, 5}}}),
              ElementsAre("matmul+div+add+add cublas"));
  EXPECT_THAT(library_steps(dense, {{{2, 1, 3, 4}}, {{3, 4, 5}}, {{2, 3, 3, 5}}}),
              ElementsAre("matmul+add+relu cublas"));
}

TEST_F(Cublas, ReluAloneIsFusedInHalfTypesToo) {
  const auto rectified = [](const Tensors& x) { return ops::relu(multiply(x)); };
  for (const DType dtype : {float16, bfloat16}) {
    EXPECT_THAT(library_steps(rectified, {{.sizes = {3, 4}, .has_nan = true}, {{4, 5}}}, dtype),
                ElementsAre("matmul+relu cublas"));
  }
}

TEST_F(Cublas, AnyOtherEpilogueRunsApart) {
  const std::vector<Operand> layer{{{3, 4}}, {{4, 5}}, {{5}}};
  const auto alone = ElementsAre("matmul cublas");
  EXPECT_THAT(library_steps(dense, layer, float16), alone);
  EXPECT_THAT(library_steps(dense, {{{3, 4}}, {{4, 5}}, {{3, 1}}}), alone);
  EXPECT_THAT(library_steps([](const Tensors& x) { return multiply(x) / 3; }, layer), alone);
  EXPECT_THAT(library_steps([](const Tensors& x) { return ops::tanh(multiply(x)); }, layer), alone);
}

TEST_F(Cublas, AReluThatLosesNanIsNotUsed) {
  library().relu_keeps_nan = false;
  for (const int64_t rows : {3, 6}) {
    EXPECT_THAT(library_steps(dense, {{{rows, 4}}, {{4, 5}}, {{5}}}), ElementsAre("matmul cublas"));
  }
  EXPECT_EQ(library().products, 3) << "one probe, and the two products";
}

TEST_F(Cublas, DeclinesSayWhy) {
  const Tensor square = on_device({{3, 3}});
  for (const Operand& view : {Operand{{3, 3}, {6, 2}}, {{3, 3}, {0, 1}}, {{3, 3}, {-3, 1}, 6}}) {
    EXPECT_THAT(reasons("matmul", on_device(view), square),
                HasSubstr("no 32-bit leading dimension"));
  }
  const Tensor wide = Tensor::placeholder({3, int64_t{1} << 31}, float32, device_);
  EXPECT_THAT(reasons("matmul", square, wide), HasSubstr("no 32-bit leading dimension"));
  EXPECT_THAT(reasons("matmul", on_device({{20, 1, 3, 3}}), on_device({{20, 3, 3}})),
              HasSubstr("20 small calls"));
  library().has_algorithms = false;
  EXPECT_THAT(reasons("matmul", square, square), HasSubstr("cuBLAS has no algorithm"));
}

TEST_F(Cublas, RunsOnAThreadThatHasNoContextYet) {
  compare_on_a_new_thread(multiply, {{{3, 4}}, {{4, 5}}});
}

TEST_F(Cublas, ThreadsShareAPlanOnStreamsOfASecondDevice) {
  compare_from_threads(dense, {{{3, 4}}, {{4, 5}}, {{5}}});
}

}  // namespace
}  // namespace opdock::test
