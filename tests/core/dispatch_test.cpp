// Which kernel runs a call on the CPU, and why.
#include <cmath>
#include <map>

#include "tests/support/runtimes.hpp"

namespace opdock::test {
namespace {

std::map<std::string, std::string> plugin_states(Context context) {
  std::map<std::string, std::string> states;
  const auto visit = [](void* user, const od_plugin_info* plugin) {
    const std::string path = plugin->path;
    const char* state = plugin->state == OD_PLUGIN_OPEN ? "open" : "found";
    (*static_cast<decltype(&states)>(user))[path.substr(path.rfind('/') + 1)] =
        plugin->state == OD_PLUGIN_SKIPPED ? plugin->reason : state;
  };
  check(api().visit_plugins(context.get(), 0, visit, &states));
  return states;
}

TEST(Dispatch, OpensAPluginOnlyWhenACallNeedsIt) {
  const TestRuntime runtime({"plain"});
  EXPECT_THAT(floats(counting({2}) + 1), ElementsAre(1, 2));
  EXPECT_EQ(plugin_states(runtime.context())["plain.so"], "found");
  EXPECT_EQ(plugin_states(runtime.context())["composite.so"], "found");
  EXPECT_THAT(floats(-counting({2})), ElementsAre(0, -1));
  EXPECT_EQ(plugin_states(runtime.context())["plain.so"], "open");
}

TEST(Dispatch, SkipsPluginsThatCannotLoadAndKeepsTheirReasons) {
  const TestRuntime runtime({"unwilling", "unlinked", "mistyped"});
  EXPECT_THAT(floats(ops::exp(ops::zeros(1))), ElementsAre(1));
  auto states = plugin_states(runtime.context());
  EXPECT_EQ(states["unwilling.so"], "no driver is installed");
  EXPECT_THAT(states["unlinked.so"], HasSubstr("undefined symbol: missing_vendor_function"));
  EXPECT_EQ(states["mistyped.so"],
            "mistyped.yaml:7: unknown dtype \"flaot32\"; did you mean float32?");
}

TEST(Dispatch, PassesOverAKernelThatIsDeclaredAndMissing) {
  const TestRuntime runtime({"plain"});
  EXPECT_THAT(explain("abs", counting({2})),
              ElementsAre("-abs plain: its manifest declares a kernel that it did not register",
                          HasSubstr("+map (abs) cpu")));
}

TEST(Dispatch, KeepsTwoRuntimesWithDifferentPluginsApart) {
  const Tensor input = counting({2});
  const TestRuntime with_vendor({"vendor"});
  const TestRuntime without;
  for (int round = 0; round < 2; ++round) {
    EXPECT_FLOAT_EQ(floats(ops::tanh(input))[1], std::tanh(1.0F));
    EXPECT_ERROR(Op("vendor_cube"), "unknown op");
    const Using other(with_vendor.context());
    EXPECT_EQ(error_of([&] { ops::tanh(input); }),
              "tanh: plugin vendor failed: the unit is on fire");
  }
  EXPECT_ERROR(Op("vendor_cube", with_vendor.context())(input), "another runtime's plugin");
}

TEST(Dispatch, AdaptsOperandsForAKernelThatTakesOnlyPlainOnes) {
  const TestRuntime runtime({"vendor"});
  const Tensor transposed = ops::transpose(counting({2, 2}) - 2, {1, 0});
  EXPECT_THAT(explain("relu", transposed),
              ElementsAre(HasSubstr("+copy cpu"),
                          HasSubstr("+relu vendor: it is the first that takes the call, once the "
                                    "operands are made contiguous")));
  EXPECT_THAT(floats(ops::relu(transposed)), ElementsAre(0, 0, 0, 1));

  const Tensor half = ops::cast(transposed, float16);
  EXPECT_THAT(
      explain("relu", half),
      testing::Contains(HasSubstr(
          "+relu vendor: it is the first that takes the call, once the operands are widened")));
  EXPECT_EQ(ops::relu(half).dtype(), float16);
  EXPECT_THAT(floats(ops::cast(ops::relu(half), float32)), ElementsAre(0, 0, 0, 1));
  EXPECT_THAT(
      explain("relu", ops::ones(2, int32)),
      ElementsAre("-relu vendor: it takes float32, not int32", HasSubstr("+map (relu) cpu")));
}

TEST(Dispatch, GoesByPriorityAndThenByEachKernelsAnswer) {
  const TestRuntime runtime({"vendor"});
  const Tensor right = counting({2, 2});
  EXPECT_THAT(
      explain("matmul", counting({4, 2}), right),
      ElementsAre(HasSubstr("+matmul vendor"), "-matmul cpu: an earlier kernel takes the call"));
  EXPECT_THAT(explain("matmul", counting({5, 2}), right),
              ElementsAre("-matmul vendor: it declined: it has more than 4 rows",
                          HasSubstr("+matmul cpu")));
  EXPECT_THAT(
      explain("matmul", counting({2, 0}), counting({0, 2})),
      ElementsAre(HasSubstr("+matmul cpu"), "-matmul vendor: it does not take empty operands"));
  EXPECT_THAT(floats(ops::matmul(right, right)), ElementsAre(2, 3, 6, 11));
}

TEST(Dispatch, ExplainsNoCopyThatOnlyADecliningKernelNeeded) {
  const TestRuntime runtime({"vendor"});
  EXPECT_THAT(explain("softmax", ops::transpose(counting({2, 3}), {1, 0})),
              ElementsAre("-softmax vendor: it declined: not today", HasSubstr("+copy cpu"),
                          HasSubstr("+softmax cpu")));
}

TEST(Dispatch, RunsACompositesDefinitionWhenItsKernelsDecline) {
  const TestRuntime runtime({"vendor"});
  const Tensor halves = ops::zeros({1, 2}, float16);
  EXPECT_THAT(explain("softmax", halves, -1, float32),
              testing::Contains("+softmax : its definition runs, piece by piece"));
  EXPECT_THAT(floats(ops::softmax(halves, -1, float32)), ElementsAre(0.5, 0.5));
}

TEST(Dispatch, LetsAnEmbedderPreferOrDisableAPlugin) {
  const Tensor matrix = counting({2, 2});
  const TestRuntime preferring({"vendor"}, {.preferred_plugins = {"cpu"}});
  EXPECT_THAT(explain("matmul", matrix, matrix).front(), HasSubstr("+matmul cpu"));
  const TestRuntime disabling({"vendor"}, {.disabled_plugins = {"cpu", "composite"}});
  EXPECT_ERROR(ops::exp(matrix), "exp: no kernel on cpu takes exp in float32");
  EXPECT_ERROR(ops::ones(2), "no plugin here defines the composite ones");
}

TEST(Dispatch, RunsAPluginsOwnOpsOfEachKind) {
  const TestRuntime runtime({"vendor"});
  const Tensor input = counting({4});
  EXPECT_THAT(floats(Op("vendor_cube")(input)), ElementsAre(0, 1, 8, 27));
  EXPECT_THAT(floats(Op("vendor_twice")(counting({2}))), ElementsAre(0, 1, 0, 1));
  const std::vector<Value> halves = Op("vendor_halves").call(std::array{to_value(input)});
  ASSERT_EQ(items_of(halves[0].get()).size(), 2);
  EXPECT_EQ(tensor_of(items_of(halves[0].get())[1]).data<float>(), &input.values<float>()[2]);
}

TEST(Dispatch, SkipsAKernelThatIsOlderThanAParameterInUse) {
  const TestRuntime runtime({"vendor"});
  EXPECT_EQ(Op("vendor_twice")(counting({2}), false).count(), 4);
  EXPECT_ERROR(Op("vendor_twice")(counting({2}), true),
               "vendor: reversed came in opset 2, and the plugin knows opset 1");
}

TEST(Dispatch, GivesEachRuntimeItsOwnInstanceOfAPlugin) {
  const TestRuntime first({"vendor"});
  Op("vendor_count")(counting({1}));
  EXPECT_EQ(Op("vendor_count")(counting({1})).item<float>(), 2);
  const TestRuntime second({"vendor"});
  EXPECT_EQ(Op("vendor_count")(counting({1})).item<float>(), 1);
}

TEST(Dispatch, GivesKernelsTheContextsRandomState) {
  const TestRuntime runtime({"vendor"});
  check(api().set_seed(runtime.context().get(), 100));
  EXPECT_THAT(floats(Op("vendor_draw")(counting({2}))), ElementsAre(100, 101));
  od_random random{500, 7};
  od_context own = *runtime.context().get();
  own.random = &random;
  {
    const Using scope(&own);
    EXPECT_THAT(floats(Op("vendor_draw")(counting({2}))), ElementsAre(507, 508));
  }
  EXPECT_EQ(random.offset, 9);
  EXPECT_THAT(floats(Op("vendor_draw")(counting({2}))), ElementsAre(102, 103));
}

}  // namespace
}  // namespace opdock::test
