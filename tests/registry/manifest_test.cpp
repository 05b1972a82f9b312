#include "registry/manifest.hpp"

#include "registry/kernel_table.hpp"
#include "tests/support/errors.hpp"

namespace opdock::test {
namespace {

const std::string kHead = "plugin: acme\nversion: 1.2.0\nopset: 1\n";

Manifest with_kernel(const std::string& entry, const std::string& head = kHead) {
  return Manifest::parse(head + "kernels:\n  - {" + entry + "}\n", "acme.yaml");
}

TEST(Manifest, ReadsAFileAsPeopleSaveIt) {
  const Manifest manifest = Manifest::parse(
      "\xEF\xBB\xBF# Comment\r\nPlugin: acme\r\nversion: 1.10\r\nopset: 1\r\nkernels:\r\n"
      "  - &base {ops: relu, platforms: [GPU], dtypes: [Float32], priority: 70, may_decline: "
      "Yes}\r\n"
      "  - <<: *base\r\n    ops: [exp, log]\r\n",
      "acme.yaml");
  EXPECT_EQ(manifest.version, "1.10");
  ASSERT_EQ(manifest.kernels.size(), 2);
  EXPECT_EQ(manifest.kernels[1].ops.size(), 2);
  EXPECT_EQ(manifest.kernels[1].priority, 70);
  EXPECT_TRUE(manifest.kernels[1].may_decline);
  EXPECT_THAT(manifest.kernels[1].platforms, ElementsAre("cuda"));
  EXPECT_THAT(manifest.kernels[1].dtypes.members(), ElementsAre(float32));
}

TEST(Manifest, NamesTheLineOfAMistakeAndSuggestsAFix) {
  EXPECT_ERROR(with_kernel("ops: [relu], platforms: [cpu], dtypes: [flaot32]"),
               "acme.yaml:5: unknown dtype \"flaot32\"; did you mean float32?");
  EXPECT_ERROR(with_kernel("ops: [relu], platform: [cpu]"),
               "acme.yaml:5: unknown key \"platform\"; did you mean platforms?");
  EXPECT_ERROR(with_kernel("ops: [relu], ops: [exp]"), "\"ops\" is given twice");
  EXPECT_ERROR(with_kernel("ops: [relu], platforms: [cpu]"), "\"dtypes\" is missing");
  EXPECT_ERROR(Manifest::parse("plugin: [", "acme.yaml"), "acme.yaml:1:");
  EXPECT_ERROR(Manifest::parse("", "acme.yaml"), "expected a mapping");
}

TEST(Manifest, RefusesAliasesThatExpandWithoutEnd) {
  std::string yaml = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    const std::string below = text("*a", level - 1);
    yaml +=
        text("a", level, ": &a", level, " [", below, ", ", below, ", ", below, ", ", below, "]\n");
  }
  EXPECT_ERROR(Manifest::parse(yaml, "acme.yaml"), "more than 200000 values");
  EXPECT_ERROR(Manifest::parse("&loop [*loop]", "acme.yaml"), "nested more than 32");
}

TEST(KernelTable, RefusesAManifestWholeIfOneEntryIsWrong) {
  KernelTable table;
  EXPECT_ERROR(
      table.add(with_kernel("ops: [relu, rleu], platforms: [acme], dtypes: [float32]"), 0, 0),
      "acme.yaml:5: unknown op \"rleu\"; did you mean relu?");
  EXPECT_ERROR(table.add(with_kernel("ops: [concat], platforms: [acme], dtypes: [float32]"), 0, 0),
               "concat is an alias: name cat instead");
  EXPECT_ERROR(
      table.add(
          with_kernel("ops: [relu], platforms: [acme], dtypes: [float32], limits: [stride < 2]"), 0,
          0),
      "relu has no parameter \"stride\"");
  EXPECT_THAT(table.kernels(builtin("relu")), IsEmpty());
  EXPECT_THAT(table.platforms(), ElementsAre("cpu"));
}

TEST(KernelTable, TakesTheKnownOpsOfANewerPlugin) {
  const Manifest newer =
      with_kernel("ops: [relu, from_the_future], platforms: [cpu], dtypes: [float32]",
                  "plugin: acme\nversion: 9\nopset: 999\n");
  KernelTable table;
  table.add(newer, 0, 0);
  EXPECT_EQ(table.kernels(builtin("relu")).size(), 1);
}

TEST(KernelTable, BreaksTiesByPluginName) {
  const std::string entry = "ops: [relu], platforms: [cpu], dtypes: [float32]";
  const Manifest zeta = with_kernel(entry, "plugin: zeta\nversion: 1\nopset: 1\n");
  const Manifest acme = with_kernel(entry);
  KernelTable table;
  table.add(zeta, 0, 0);
  table.add(acme, 1, 0);
  EXPECT_EQ(table.kernels(builtin("relu")).front().manifest, &acme);
}

}  // namespace
}  // namespace opdock::test
