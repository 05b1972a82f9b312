// The support queries from C++ and C. The Python tests give them manifests of every kind.
#include <list>

#include "tests/support/runtimes.hpp"

extern "C" od_status how_it_runs(const od_context* context, const char* name, const char* platform,
                                 od_how* how);

namespace opdock::test {
namespace {

/// The cell of the support table, such as "native; count(input) <= 8".
std::string cell(const std::string& op, const std::string& platform, DType dtype = float32) {
  const std::vector<query::Support> routes = query::support({Op(op).get()}, {platform}, {dtype});
  if (routes.empty()) {
    return "not taken";
  }
  std::string words = query::kHows[routes[0].how];
  std::ranges::for_each(routes[0].conditions, [&](const auto& each) { words += "; " + each; });
  for (const auto& [kind, message, when] : routes[0].warnings) {
    words +=
        text("; ", query::kWarningKinds[kind], ": ", message, when.empty() ? "" : " If ", when);
  }
  return words;
}

TEST(Support, TellsHowEachOpRunsWithoutOpeningThePlatform) {
  const TestRuntime runtime({"acme"});
  EXPECT_EQ(cell("sigmoid", "acme"), "native");
  EXPECT_EQ(cell("relu", "acme:gen2"), "native; count(input) <= 8");
  EXPECT_EQ(cell("relu", "acme:gen1"),
            "native; count(input) <= 8; accuracy: Zeros may lose their sign.");
  EXPECT_EQ(
      cell("relu", "acme"),
      "native; count(input) <= 8; accuracy: Zeros may lose their sign. If variant == \"gen1\"");
  EXPECT_EQ(cell("silu", "acme"), "composed");
  EXPECT_EQ(cell("exp", "acme"), "fallback");
  EXPECT_EQ(cell("add", "acme", int32), "fallback");
  EXPECT_THAT(cell("ones", "acme"), testing::StartsWith("composed; deprecated:"));
  EXPECT_EQ(cell("gelu", "cpu", int32), "not taken");
  EXPECT_ERROR(cell("add", "acme:gen3"), "platform acme has no variant \"gen3\"");
  const auto check_closed = [](const od_plugin_info& plugin) {
    EXPECT_EQ(plugin.state == OD_PLUGIN_OPEN, plugin.name == std::string("composite"));
  };
  query::visit<od_plugin_info>(check_closed, api().visit_plugins, runtime.context().get(), 0);
}

TEST(Support, AnswersForAPluginsOwnOpsThatHaveNoExample) {
  const TestRuntime runtime({"vendor", "acme"});
  EXPECT_EQ(cell("vendor_twice", "cpu"), "native");
  EXPECT_EQ(cell("vendor_twice", "cpu", int32), "none");
  EXPECT_EQ(cell("vendor_twice", "acme"), "fallback");
  EXPECT_EQ(cell("vendor_cube", "cpu"), "composed");
  EXPECT_EQ(cell("vendor_halves", "cpu"), "composed");
}

TEST(Support, TellsDeclaredFromAvailable) {
  const TestRuntime runtime({"acme"});
  const auto acme = [](bool probe) {
    const std::vector<query::Platform> all = query::platforms(probe);
    return *std::ranges::find(all, "acme", &query::Platform::name);
  };
  EXPECT_EQ(acme(false).availability, OD_DECLARED);
  EXPECT_THAT(acme(false).variants, ElementsAre("gen1", "gen2"));
  EXPECT_EQ(acme(true).availability, OD_AVAILABLE);
}

TEST(Support, ChecksAGraphAndRanksItsMissingKernels) {
  const TestRuntime runtime({"acme"});
  const Graph graph;
  const Tensor input = graph.input("x", float32, {3, 3});
  graph.output("y", ops::exp(ops::exp(ops::floor(ops::relu(ops::sigmoid(input))))));
  const std::vector<query::NodeSupport> nodes = query::check(graph, "acme");
  std::vector<std::string> lines;
  lines.reserve(nodes.size());
  for (const query::NodeSupport& node : nodes) {
    lines.push_back(text(node.name, " ", query::kHows[node.support.how]));
  }
  EXPECT_THAT(lines, ElementsAre("sigmoid native", "relu fallback", "floor fallback",
                                 "exp fallback", "exp_1 fallback"));
  EXPECT_EQ(query::most_wanted(nodes).front().gap, (query::Gap{"exp", float32}));
}

TEST(Support, AnswersInC) {
  const TestRuntime runtime({"acme"});
  od_how how = OD_HOW_NONE;
  check(how_it_runs(runtime.context().get(), "torch.ones", "acme:gen1", &how));
  EXPECT_EQ(how, OD_HOW_COMPOSED);
  EXPECT_ERROR(check(how_it_runs(runtime.context().get(), "torch.onez", "acme", &how)),
               "did you mean torch.ones?");
  EXPECT_ERROR(check(how_it_runs(runtime.context().get(), "torch.ones", nullptr, &how)), "null");
}

/// Whether a graph records the op's example, with nothing known of the sizes or also of the ranks.
bool is_recorded(const od_op* op, bool knows_rank) {
  const Graph graph;
  od_value raw{};
  check(api().op_example(Context::current().get(), op, OD_NO_DTYPE, &raw));
  const Value example(raw);
  std::vector<Tensor> inputs;
  std::list<std::vector<od_value>> lists;
  const auto opened = [&](const auto& self, const od_value& value) -> od_value {
    if (const TensorView like = tensor_of(value)) {
      const std::optional sizes = Dims::filled(like.rank(), kUnknown);
      return to_value(inputs.emplace_back(
          graph.input(text(inputs.size()), like.dtype(), knows_rank ? sizes : std::nullopt)));
    }
    std::vector<od_value>& items = lists.emplace_back();
    std::ranges::for_each(items_of(value), [&](auto& item) { items.push_back(self(self, item)); });
    return value.tag == OD_TAG_LIST ? to_value(items) : value;
  };
  const od_value arguments = opened(opened, raw);
  const Using scope(graph.root());
  return error_of([&] { Op(op->name).call(items_of(arguments)); }) == "nothing was thrown";
}

TEST(Support, TellsWhichShapesAGraphMayLeaveOpen) {
  for (const od_op* op : query::ops()) {
    const od_shape_need need = query::describe(op).shape_need;
    EXPECT_EQ(is_recorded(op, false), need == OD_NEEDS_NOTHING) << op->name;
    EXPECT_EQ(is_recorded(op, true), need != OD_NEEDS_SIZES) << op->name;
  }
}

}  // namespace
}  // namespace opdock::test
