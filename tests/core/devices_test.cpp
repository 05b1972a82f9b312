// A platform other than the CPU: its memory, streams, variants and fallback.
#include <cmath>

#include "tests/support/runtimes.hpp"

namespace opdock::test {
namespace {

TEST(Devices, RunTheirOwnKernelsOnBroadcastAndScalarOperands) {
  const TestRuntime runtime({"acme"}, {.fallback = OD_FALLBACK_ERROR});
  const Tensor input = counting({2, 2}).to("ACME");
  const Tensor result = ops::index_axis(input + input, 0, 1) * 1.5;
  EXPECT_EQ(result.context().platform(), "acme");
  EXPECT_THAT(floats(result), ElementsAre(6, 9));
  const Using device(input.context());
  EXPECT_EQ(ops::ones(2).context().platform(), "acme");
}

TEST(Devices, RunAFormulaFromItsPieces) {
  const TestRuntime runtime({"acme"}, {.fallback = OD_FALLBACK_ERROR});
  const Tensor input = counting({2}).to("acme");
  EXPECT_THAT(
      explain("silu", input),
      ElementsAre(HasSubstr("piece by piece"), HasSubstr("+sigmoid acme"), HasSubstr("+mul acme")));
  EXPECT_THAT(floats(ops::silu(input)),
              ElementsAre(0, testing::FloatEq(1 / (1 + std::exp(-1.0F)))));
}

TEST(Devices, FallBackToTheCpuWithOneWarningForEachOp) {
  TestRuntime runtime({"acme"});
  for (const int64_t count : {9, 10}) {
    const Tensor result = ops::relu((counting({count}) - 8).to("acme:1"));
    EXPECT_EQ(result.context().platform(), "acme");
    EXPECT_EQ(floats(result).back(), count - 9);
  }
  EXPECT_THAT(runtime.warnings, ElementsAre("no kernel on acme takes relu in float32 (acme: it "
                                            "needs count(input) <= 8), so it runs on the CPU"));
}

TEST(Devices, FallBackForCompositesStridedOperandsAndSizesThatDependOnData) {
  const TestRuntime runtime({"acme"}, {.fallback = OD_FALLBACK_SILENT});
  const Tensor input = counting({2, 3}).to("acme");
  const Tensor reversed = ops::slice_axis(input, 1, {}, {}, -2);
  EXPECT_THAT(floats(reversed + counting({2}).to("acme")), ElementsAre(2, 1, 5, 4));
  EXPECT_THAT(floats(ops::softmax(ops::zeros({1, 2}).to("acme"))), ElementsAre(0.5, 0.5));
  EXPECT_THAT(floats(ops::masked_select(input, input > 3)), ElementsAre(4, 5));
  EXPECT_EQ(ops::reshape(input, Tensor::from({3, 2}).to("acme")).sizes(), (Dims{3, 2}));
  ops::assign(reversed, -1);
  EXPECT_THAT(floats(input), ElementsAre(-1, 1, -1, -1, 4, -1));
  EXPECT_THAT(runtime.warnings, IsEmpty());
}

TEST(Devices, RefuseToFallBackWhenAskedTo) {
  const TestRuntime runtime({"acme"}, {.fallback = OD_FALLBACK_ERROR});
  EXPECT_ERROR(
      ops::exp(counting({2}).to("acme")),
      "exp: no kernel on acme takes exp in float32, and falling back to the CPU is turned off");
  EXPECT_ERROR(model_of(
                   {2}, [](const Tensor& x) { return ops::exp(x); }, "acme"),
               "node \"exp\": exp: no kernel on acme");
}

TEST(Devices, RefuseToPrepareAModelThatWouldFallBackAtAnySize) {
  const TestRuntime runtime({"acme"}, {.fallback = OD_FALLBACK_ERROR});
  const auto prepare = [](const auto& function) { model_of({kUnknown, 2}, function, "acme"); };
  EXPECT_ERROR(prepare([](const Tensor& x) { return ops::softmax(x + x); }),
               "node \"softmax\": softmax: no kernel on acme takes reduce in float32");
  EXPECT_ERROR(prepare([](const Tensor& x) { return ops::argwhere(x); }), "takes argwhere");
  EXPECT_NO_THROW(prepare([](const Tensor& x) { return ops::relu(x); }));
  // Arithmetic on sizes is done while planning, so it needs no kernel.
  EXPECT_NO_THROW(prepare([](const Tensor& x) {
    const Tensor rows = Tensor::retain(ops::shape(x).get().as.items[0].as.tensor);
    return ops::reshape(x + x, {Int(rows * 2)});
  }));
}

TEST(Devices, WarnOnceWhereTheirVariantHasACaveat) {
  TestRuntime runtime({"acme"});
  ops::relu(counting({2}).to("acme:1"));
  EXPECT_THAT(runtime.warnings, IsEmpty());
  ops::relu(counting({2}).to("acme:0"));
  ops::relu(counting({3}).to("acme:0"));
  EXPECT_THAT(runtime.warnings, ElementsAre("relu from plugin acme: Zeros may lose their sign."));
}

TEST(Devices, MustBeTheSameForAllOperands) {
  const TestRuntime runtime({"acme"});
  const Tensor input = counting({2});
  EXPECT_ERROR(input + input.to("acme"), "add: operands are on different devices: cpu and acme:0");
  EXPECT_ERROR(input.to("acme:1") + input.to("acme"), "acme:1 and acme:0");
  EXPECT_THAT(floats(input.to("acme:1").to("acme:0")), ElementsAre(0, 1));
  EXPECT_ERROR(input.to("acme:2"), "there is no device acme:2: the platform has 2");
  EXPECT_ERROR(input.to("tpu"), "unknown platform \"tpu\"");
}

TEST(Devices, GiveKernelsTheContextsStream) {
  TestRuntime runtime({"acme"});
  const Tensor input = counting({2}).to("acme");
  {
    const Stream stream(input.context());
    const Using scope(stream.context());
    ops::add(input, input);
  }
  ops::add(input, input);
  EXPECT_THAT(runtime.warnings, ElementsAre("ran on stream 1"));
}

TEST(Devices, ShareTheirHandlesThroughDLPack) {
  const TestRuntime runtime({"acme"});
  const Tensor row = ops::index_axis(counting({2, 2}).to("acme:1"), 0, 1);
  const Tensor imported = Tensor::from_dlpack(row.to_dlpack());
  EXPECT_EQ(imported.context().get(), row.context().get());
  EXPECT_THAT(floats(imported), ElementsAre(2, 3));
}

TEST(Devices, ShareCopiesAmongNeighbouringNodesOnTheCpu) {
  const TestRuntime runtime({"acme"});
  const Tensor weight = Tensor::from({2.0F, 3.0F});
  const Model model =
      model_of({2}, [&](const Tensor& x) { return ops::floor(ops::exp(x * weight)) + x; }, "acme");
  EXPECT_THAT(steps(model, {counting({2})}),
              ElementsAre("mul acme", "transfer to cpu core", "exp cpu", "floor cpu",
                          "transfer to acme:0 core", "add acme"));
  EXPECT_THAT(floats(model.run({counting({2})})[0]), ElementsAre(1, 21));
}

}  // namespace
}  // namespace opdock::test
