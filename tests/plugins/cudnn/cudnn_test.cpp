#include "tests/support/cuda/comparison.hpp"
#include "tests/support/cuda/cudnn_simulator.hpp"

namespace opdock::test {
namespace {

using cudnn::Fault;
using cudnn::library;
using testing::Contains;
using testing::Not;

constexpr std::array kFloats{float16, bfloat16, float32, float64};

class Cudnn : public OnSimulatedGpu {
 protected:
  Cudnn() : OnSimulatedGpu("cublas") {
    library().fault = Fault::none;
    library().launches = 0;
  }

  int64_t from_to(int64_t low, int64_t high) { return low + (random_() % (high - low + 1)); }

  Dims list(int count, int64_t low, int64_t high) {
    Dims values;
    while (values.size() < count) {
      values.push_back(from_to(low, high));
    }
    return values;
  }

  /// In either layout, and with any alignment.
  Operand any_images(const Dims& sizes) {
    const Dims last = dense_strides(sizes, channels_last_order(sizes.size()));
    return {sizes, from_to(0, 1) == 0 ? Dims() : last, from_to(0, 1)};
  }
};

/// A model gives contiguous results. This view of channels-last images is one, and needs no copy.
Tensor as_pixels(const Tensor& images) { return ops::transpose(images, {0, 2, 3, 1}); }
Tensor convolve(const Tensors& x) { return ops::conv(x[0], x[1], x[2], 1, 1, 1); }
Tensor rectified(const Tensors& x) { return as_pixels(ops::relu(convolve(x))); }
Tensor max_pool(const Tensors& x) { return std::get<0>(ops::pool(x[0], PoolMode::max, 2, 2)); }

const std::vector<Operand> kLayer{{.sizes = {2, 8, 5, 5}, .has_nan = true}, {{8, 8, 3, 3}}, {{8}}};

TEST_F(Cudnn, ConvolutionsOfEveryFormGiveTheCpusResult) {
  for (int trial = 0; trial < 96; ++trial) {
    const int axes = 1 + (trial % 3);
    const int64_t groups = from_to(1, 2);
    const int64_t filters = groups * from_to(1, 3);
    const int64_t channels = from_to(1, 3);
    const Dims window = list(axes, 2, 3);
    const Dims stride = list(axes, 1, 2);
    const Dims begin = list(axes, 0, 1);
    const Dims end = list(axes, 0, 1);
    const Dims dilation = list(axes, 1, 2);
    const bool has_bias = from_to(0, 1) == 0;
    SCOPED_TRACE(text(window, stride, begin, end, dilation, " ", groups, " ", has_bias));
    compare(
        [&](const Tensors& x) {
          return ops::conv(x[0], x[1], has_bias ? x[2] : Tensor(), stride, begin, end, dilation,
                           groups);
        },
        {any_images(Dims{from_to(1, 2), groups * channels}.append(list(axes, 5, 6))),
         any_images(Dims{filters, channels}.append(window)),
         {{filters}, {}, from_to(0, 1)}},
        kFloats[trial % 4]);
  }
}

TEST_F(Cudnn, AResultIsWrittenIntoAViewThatIsNotAligned) {
  compare(
      [](const Tensors& x) {
        Op("conv").into(x[2], x[0], x[1]);
        return x[2];
      },
      {{{1, 2, 5}}, {{3, 2, 2}}, {{1, 3, 4}, {}, 1}});
}

TEST_F(Cudnn, TensorCoresServeHalfTypesAndNotFloat32) {
  const std::vector<Operand> large{{{1, 32, 4, 4}}, {{32, 32, 3, 3}}, {{32}}};
  compare(convolve, large, float16);
  EXPECT_THAT(library().notes, ElementsAre(CUDNN_NUMERICAL_NOTE_TENSOR_CORE));
  compare(convolve, large, float32);
  EXPECT_THAT(library().notes, Not(Contains(CUDNN_NUMERICAL_NOTE_TENSOR_CORE)));
}

TEST_F(Cudnn, AResidualAndReluAreFused) {
  for (const DType dtype : kFloats) {
    EXPECT_THAT(library_steps(rectified, kLayer, dtype), ElementsAre("conv+relu cudnn"));
  }
  const auto block = [](const Tensors& x) {
    const Tensor first = convolve(x);
    return as_pixels(ops::relu(convolve({first, x[1], x[2]}) + first));
  };
  EXPECT_THAT(library_steps(block, kLayer), ElementsAre("conv cudnn", "conv+add+relu cudnn"));
  EXPECT_THAT(library_steps(block, kLayer, float16), ElementsAre("conv cudnn", "conv cudnn"));
}

TEST_F(Cudnn, AReluThatLosesNanIsNotUsed) {
  library().fault = Fault::relu_loses_nan;
  EXPECT_THAT(library_steps(rectified, kLayer), ElementsAre("conv cudnn"));
}

TEST_F(Cudnn, AnEngineIsTriedOutOnce) {
  compare(max_pool, {{{1, 2, 6}}});
  library().launches = 0;
  compare(max_pool, {{{3, 2, 8}}});
  EXPECT_EQ(library().launches, 1);
}

TEST_F(Cudnn, PoolsOfEveryFormGiveTheCpusResult) {
  for (int trial = 0; trial < 96; ++trial) {
    const int axes = 1 + (trial % 3);
    const PoolMode mode = from_to(0, 1) == 0 ? PoolMode::max : PoolMode::mean;
    const Dims window = list(axes, 2, 3);
    const Dims stride = list(axes, 1, 3);
    const bool ceil_mode = from_to(0, 1) == 0;
    const bool counts = from_to(0, 1) == 0;
    const Dims begin = list(axes, 0, ceil_mode && counts ? 0 : 1);
    const Dims end = list(axes, 0, ceil_mode && counts ? 0 : 1);
    Operand input = any_images(Dims{2, from_to(1, 8)}.append(list(axes, 3, 6)));
    input.has_nan = true;
    // For channels-last float32 volumes, cuDNN has only an engine that may use TF32.
    const DType dtype = kFloats[from_to(0, axes == 3 && !input.strides.empty() ? 1 : 2)];
    SCOPED_TRACE(text(window, stride, begin, end, " ", ceil_mode, " ", counts));
    compare(
        [&](const Tensors& x) {
          return std::get<0>(
              ops::pool(x[0], mode, window, stride, begin, end, 1, ceil_mode, counts));
        },
        {input}, dtype);
  }
}

TEST_F(Cudnn, AMaximumThatStartsFromAFiniteNumberIsNotUsed) {
  library().fault = Fault::maximum_is_finite;
  EXPECT_THAT(library_steps(max_pool, {{{1, 2, 6}}}), IsEmpty());
}

TEST_F(Cudnn, AMaximumThatKeepsOnlyALeadingNanIsNotUsed) {
  library().fault = Fault::maximum_skips_later_nan;
  EXPECT_THAT(library_steps(max_pool, {{{1, 2, 6}}}), IsEmpty());
}

TEST_F(Cudnn, PoolsThatItWouldGetWrongGoElsewhere) {
  const auto steps_of = [&](int64_t dilation, bool ceil_mode, int64_t divisor) {
    return library_steps(
        [&](const Tensors& x) {
          return std::get<0>(
              ops::pool(x[0], PoolMode::mean, 3, 2, 1, 1, dilation, ceil_mode, true, divisor));
        },
        {{{1, 2, 6}}});
  };
  EXPECT_THAT(steps_of(1, false, 0), ElementsAre("pool cudnn"));
  EXPECT_THAT(steps_of(2, false, 0), IsEmpty());
  EXPECT_THAT(steps_of(1, true, 0), IsEmpty());
  EXPECT_THAT(steps_of(1, false, 5), IsEmpty());
}

TEST_F(Cudnn, SoftmaxRunsAlongAnyAxis) {
  for (const DType dtype : kFloats) {
    for (const int axis : {0, 1, 2}) {
      compare([&](const Tensors& x) { return ops::softmax(x[0], axis); },
              {{.sizes = {2, 3, 4}, .offset = axis, .has_nan = true}}, dtype);
    }
  }
}

TEST_F(Cudnn, ASoftmaxThatCudnnRefusesIsDeclinedBeforeItsFirstRun) {
  library().fault = Fault::softmax_is_unsupported;
  EXPECT_THAT(reasons("softmax", on_device({{2, 3}})),
              HasSubstr("it declined: cudnnSoftmaxForward"));
}

TEST_F(Cudnn, LayerNormTakesSeveralAxesAndNeedsNoBias) {
  for (const DType dtype : {float16, bfloat16, float32}) {
    compare([](const Tensors& x) { return ops::layer_norm(x[0], {2, 4}, x[1], x[2], 0.5); },
            {{.sizes = {3, 2, 4}, .has_nan = true}, {{2, 4}, {}, 1}, {{2, 4}}}, dtype);
    compare([](const Tensors& x) { return ops::layer_norm(x[0], {7}, x[1]); }, {{{7}}, {{7}}},
            dtype);
  }
}

TEST_F(Cudnn, AttentionReadsSharedKeysAndInterleavedHeadsInPlace) {
  const auto attend = [](const Tensors& x) {
    return std::get<0>(ops::attention(x[0], x[1], x[2], {}, 0.25));
  };
  for (const DType dtype : {float16, bfloat16}) {
    compare(attend,
            {{.sizes = {2, 4, 3, 16}, .strides = {192, 16, 64, 1}, .has_nan = true},
             {{2, 2, 5, 16}, {}, 1},
             {{2, 2, 5, 8}}},
            dtype);
    compare(attend, {{{1, 2, 1, 8}}, {{1, 1, 5, 8}}, {{1, 1, 5, 8}}}, dtype);
  }
}

TEST_F(Cudnn, DeclinesSayWhy) {
  const Tensor weight = on_device({{2, 2, 2}});
  EXPECT_THAT(reasons("conv", on_device({{1, 2, 4}, {16, 8, 2}}), weight),
              HasSubstr("neither contiguous nor channels-last"));
  EXPECT_THAT(reasons("conv", on_device({{1, 2, 4}}), on_device({{5, 2, 2}, {0, 2, 1}})),
              HasSubstr("neither contiguous nor channels-last"));
  EXPECT_THAT(reasons("conv", Tensor::placeholder({1, 2, 1 << 30}, float32, device_), weight),
              HasSubstr("spans more than 2147483647 elements"));
  const Tensor odd = on_device({{1, 1, 2, 12}}, float16);
  EXPECT_THAT(reasons("attention", odd, odd, odd), HasSubstr("multiples of 8"));
  const Tensor even = on_device({{1, 1, 2, 8}}, float16);
  EXPECT_THAT(reasons("attention", even, even, even, Tensor(), -1.0), HasSubstr("scale > 0"));
  EXPECT_THAT(reasons("attention", even, even, even, on_device({{2, 2}}, float16)),
              HasSubstr("is_none(bias)"));
}

TEST_F(Cudnn, RunsOnAThreadThatHasNoContextYet) { compare_on_a_new_thread(convolve, kLayer); }

TEST_F(Cudnn, ThreadsShareAPlanOnStreamsOfASecondDevice) {
  compare_from_threads(rectified, {{{1, 2, 3, 3}}, {{4, 2, 3, 3}}, {{4}}});
}

}  // namespace
}  // namespace opdock::test
