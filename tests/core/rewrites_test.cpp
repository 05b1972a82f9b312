// Folding, fusion, patterns and claims.
#include <cmath>
#include <random>

#include "tests/support/runtimes.hpp"

namespace opdock::test {
namespace {

using testing::NanSensitiveFloatEq;
using testing::Pointwise;

Tensor dense_layer(const Tensor& x) {
  return ops::relu(ops::matmul(x, counting({2, 2})) + Tensor::from({-5.0F, 1.0F}));
}

Tensor decomposed_layer_norm(const Tensor& x) {
  const Tensor centred = x - ops::mean(x, -1, true);
  return (centred / ops::sqrt(ops::mean(ops::pow(centred, 2), -1, true) + 1e-5) * counting({4})) +
         counting({4});
}

/// A seeded function with shared values, broadcasts, views, reductions and products.
Tensor random_function(const Tensor& x, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<Tensor> values{x, x * 0.5, counting({3, 3}) - 4, counting({3})};
  const auto any = [&] {
    return values[values.size() - 1 - (random() % std::min<size_t>(values.size(), 5))];
  };
  const auto square = [&] { return ops::broadcast_to(any(), {3, 3}); };
  const std::array<std::function<Tensor(const Tensor&)>, 11> makers{
      [&](const Tensor& other) { return any() + other; },
      [&](const Tensor& other) { return any() * other; },
      [&](const Tensor& other) { return ops::where(other > 0, any(), -1.5); },
      [&](const Tensor& other) { return ops::relu(other); },
      [&](const Tensor& other) { return ops::tanh(other) - Tensor::from({0.25F}); },
      [&](const Tensor& other) { return ops::cast(ops::cast(other, float16) * 3, float32); },
      [&](const Tensor& other) { return ops::cast(ops::cast(other, int8), float32); },
      [&](const Tensor& other) { return ops::amax(other); },
      [&](const Tensor& /*other*/) { return ops::amin(square(), 1, true); },
      [&](const Tensor& /*other*/) { return ops::transpose(square(), {1, 0}); },
      [&](const Tensor& other) {
        return ops::matmul(ops::broadcast_to(ops::floor(ops::tanh(other) * 4), {3, 3}), values[2]);
      }};
  for (int step = 0; step < 12; ++step) {
    const Tensor other = any();
    values.push_back(makers[random() % makers.size()](other));
  }
  return values.back() + values[values.size() - 3];
}

TEST(Rewrites, ChangeNoResultOfARandomGraph) {
  const TestRuntime runtime;
  const Tensor ordinary = (counting({3, 3}) - 3.3) * 0.7;
  const Tensor special =
      Tensor::from({1.0F, NAN, -2.0F, 0.0F, 3.0F, -0.0F, INFINITY, 0.5F, -INFINITY}, {3, 3});
  for (uint32_t seed = 0; seed < 200; ++seed) {
    const Model model = model_of({3, 3}, [&](const Tensor& x) { return random_function(x, seed); });
    for (const Tensor& input : {ordinary, special}) {
      ASSERT_THAT(floats(model.run({input})[0]),
                  Pointwise(NanSensitiveFloatEq(), floats(random_function(input, seed))))
          << "seed " << seed;
    }
  }
}

TEST(Rewrites, FoldConstantsAndShapeArithmetic) {
  const Model model = model_of({kUnknown, 2}, [](const Tensor& x) {
    return ops::reshape(x + ops::exp(ops::zeros(2)), ops::sum(ops::dyn_shape(x)) + 1);
  });
  EXPECT_THAT(steps(model, {counting({3, 2})}), ElementsAre("add cpu"));
  EXPECT_THAT(floats(model.run({counting({3, 2})})[0]), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Rewrites, FuseFormulasIntoEpiloguesAndPrologues) {
  const TestRuntime runtime;
  EXPECT_THAT(steps(model_of({2, 2}, dense_layer), {counting({2, 2})}),
              ElementsAre("matmul+add+relu cpu"));
  EXPECT_THAT(steps(model_of({4}, [](const Tensor& x) { return ops::sum(ops::exp(x) * x); }),
                    {counting({4})}),
              ElementsAre("exp+mul+reduce cpu"));
}

TEST(Rewrites, SplitAChainThatIsTooLongForOneFormula) {
  const Model model = model_of({2}, [](Tensor x) {
    for (int step = 1; step <= 500; ++step) {
      x = x + step;
    }
    return x;
  });
  EXPECT_THAT(floats(model.run({counting({2})})[0]), ElementsAre(125250, 125251));
}

TEST(Rewrites, NeverTakeANodeFromAKernelOfHigherPriority) {
  const TestRuntime runtime({"vendor"});
  const Model model = model_of({kUnknown, 2}, dense_layer);
  EXPECT_THAT(steps(model, {counting({2, 2})}),
              ElementsAre("matmul vendor", "add cpu", "relu vendor"));
  EXPECT_THAT(floats(model.run({counting({2, 2})})[0]), ElementsAre(0, 4, 1, 12));
  // The vendor declines five rows, and so leaves the product to be fused.
  EXPECT_THAT(steps(model, {counting({5, 2})}), ElementsAre("matmul+add cpu", "relu vendor"));
}

TEST(Rewrites, RecognizeADecomposedLayerNorm) {
  const Tensor input = ops::square(counting({3, 4}));
  const Model model = model_of({3, 4}, decomposed_layer_norm);
  EXPECT_THAT(steps(model, {input}), ElementsAre("layer_norm cpu"));
  EXPECT_THAT(floats(model.run({input})[0]),
              Pointwise(testing::FloatNear(1e-5F), floats(decomposed_layer_norm(input))));
}

TEST(Rewrites, LeaveALookalikeOfLayerNormAlone) {
  const auto lookalike = [](const Tensor& x) {
    const Tensor centred = x - ops::mean(x, 0, true);
    return centred / ops::sqrt(ops::mean(ops::pow(centred, 2), -1, true) + 1e-5);
  };
  const Tensor input = ops::square(counting({4, 4}));
  EXPECT_THAT(floats(model_of({4, 4}, lookalike).run({input})[0]),
              Pointwise(testing::FloatNear(1e-5F), floats(lookalike(input))));
}

TEST(Rewrites, RecognizeADecomposedGeluInAnyOrderAndNoLookalike) {
  const auto bell = [](const Tensor& x, double root) { return ops::erf(x / root) + 1; };
  const std::vector<std::pair<std::string, std::function<Tensor(const Tensor&)>>> forms{
      {"gelu cpu", [&](const Tensor& x) { return x * bell(x, std::sqrt(2.0)) * 0.5; }},
      {"gelu cpu", [&](const Tensor& x) { return bell(x, std::sqrt(2.0F)) * (0.5 * x); }},
      {"div+erf+add+mul+mul cpu", [&](const Tensor& x) { return x * bell(x, 1.5) * 0.5; }},
      {"div+erf+add+mul+mul cpu",
       [&](const Tensor& x) { return x * bell(x, std::sqrt(2.0)) * 0.6; }},
      {"neg+div+erf+add+mul+mul cpu",
       [&](const Tensor& x) { return x * bell(-x, std::sqrt(2.0)) * 0.5; }}};
  const Tensor input = Tensor::from({-3.0F, -0.5F, 0.0F, 2.0F, NAN, INFINITY, -INFINITY});
  for (const auto& [step, function] : forms) {
    const Model model = model_of({7}, function);
    EXPECT_THAT(steps(model, {input}), ElementsAre(step));
    EXPECT_THAT(floats(model.run({input})[0]),
                Pointwise(testing::NanSensitiveFloatNear(1e-6F), floats(function(input))));
  }
}

TEST(Claims, CompileRunsOfNodes) {
  const TestRuntime runtime({"compiler"});
  const Model model = model_of(
      {2, 2}, [](const Tensor& x) { return -(-ops::relu(-ops::transpose(x, {1, 0})) + 1); });
  const Tensor input = counting({2, 2}) - 2;
  EXPECT_THAT(steps(model, {input}),
              ElementsAre("copy cpu", "subgraph compiler", "add cpu", "subgraph compiler"));
  EXPECT_THAT(floats(model.run({input})[0]), ElementsAre(1, -1, 0, -1));
}

TEST(Claims, GiveWayToHigherPrioritiesAndMayBeDeclined) {
  const TestRuntime runtime({"compiler", "vendor"});
  EXPECT_THAT(steps(model_of({2}, [](const Tensor& x) { return ops::relu(-x); }), {counting({2})}),
              ElementsAre("subgraph compiler", "relu vendor"));
  const auto forked = [](const Tensor& x) { return ops::cat({-x, -x}); };
  EXPECT_THAT(steps(model_of({2}, forked), {counting({2})}),
              ElementsAre("neg cpu", "neg cpu", "cat cpu"));
}

}  // namespace
}  // namespace opdock::test
