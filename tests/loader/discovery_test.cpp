#include "loader/discovery.hpp"

#include <elf.h>
#include <unistd.h>

#include <fstream>

#include "tests/support/errors.hpp"

namespace opdock::test {
namespace {

namespace fs = std::filesystem;

class DiscoveryTest : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  fs::path save(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
  }

  std::string problem_of(const std::string& bytes) const {
    return find_plugins({save("odd.so", bytes)}).at(0).problem;
  }

  const fs::path folder = fs::temp_directory_path() / text("opdock plugins é ", getpid());
  const std::string plain =
      text(std::ifstream(OPDOCK_TEST_PLUGINS "/plain.so", std::ios::binary).rdbuf());
};

TEST_F(DiscoveryTest, ReadsTheManifestOfAPluginThatCouldNotBeLoaded) {
  const PluginFile file = find_plugins({OPDOCK_TEST_PLUGINS "/unlinked.so"}).at(0);
  EXPECT_EQ(file.problem, "");
  EXPECT_EQ(file.manifest->kernels.at(0).ops.at(0).scalar, "exp");
}

TEST_F(DiscoveryTest, SaysWhyAFileIsNoPlugin) {
  EXPECT_EQ(problem_of(""), "the file is not a shared library");
  EXPECT_EQ(problem_of("plugin: text"), "the file is not a shared library");
  EXPECT_EQ(problem_of(plain.substr(0, 2000)), "the file is truncated");
  EXPECT_EQ(problem_of(std::string(plain).replace(offsetof(Elf64_Ehdr, e_machine), 1, 1, EM_MIPS)),
            "it was built for another kind of processor");
  EXPECT_THAT(find_plugins({folder / "absent.so"}).at(0).problem, HasSubstr("No such file"));
}

TEST_F(DiscoveryTest, RefusesANewerAbiAndAForeignLibrary) {
  const size_t owner = plain.find(std::string("opdock\0\0plugin:", 15));
  ASSERT_NE(owner, std::string::npos);
  EXPECT_THAT(problem_of(std::string(plain).replace(owner - 4, 1, 1, OD_ABI_VERSION + 1)),
              HasSubstr("it was built for ABI version 2"));
  EXPECT_EQ(problem_of(std::string(plain).replace(owner, 1, "x")),
            "the library has no opdock manifest");
}

TEST_F(DiscoveryTest, TakesTheFirstOfTwoPluginsWithOneName) {
  save("b.so", plain);
  save("a.so", plain);
  save("notes.txt", "not a plugin");
  const std::vector<PluginFile> files = find_plugins({folder, folder / "a.so"});
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(files[0].problem, "");
  EXPECT_EQ(files[1].problem, "a plugin of this name comes first: " + (folder / "a.so").string());
}

TEST_F(DiscoveryTest, NeverTakesAnEmptyEntryForTheWorkingDirectory) {
  setenv("OPDOCK_PLUGIN_PATH", ":/first::/second:", 1);
  const std::vector<fs::path> paths = default_plugin_paths();
  unsetenv("OPDOCK_PLUGIN_PATH");
  EXPECT_THAT(paths,
              ElementsAre("/first", "/second", testing::Property(&fs::path::filename, "plugins")));
}

}  // namespace
}  // namespace opdock::test
