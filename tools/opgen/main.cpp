// opgen SPEC_FOLDER OUTPUT_FOLDER VERSION: writes everything that follows from the built-in specs.
#include <fstream>
#include <iostream>
#include <set>

#include "tools/opgen/specs.hpp"

namespace {

namespace fs = std::filesystem;

/// An unchanged file keeps its time, so that what includes it is not rebuilt.
void update(const fs::path& path, const std::string& content) {
  if (opdock::text(std::ifstream(path).rdbuf()) == content) {
    return;
  }
  fs::create_directories(path.parent_path());
  std::ofstream file(path);
  file << content << std::flush;
  opdock::require(file.good(), "cannot write ", path);
}

void generate(const fs::path& source, const fs::path& output, std::string_view version) {
  using namespace opdock::opgen;
  const Specs specs = read_specs(source);
  update(output / "specs.cpp", spec_table_source(specs));
  // A header for each family, so that a new op rebuilds no other family's kernels.
  std::set<std::string> families;
  for (const auto& op : specs) {
    if (families.emplace(op->family).second) {
      update(output / opdock::text("include/opdock/args/", op->family, ".hpp"),
             args_header(specs, op->family));
    }
  }
  update(output / "include/opdock/ops.hpp", ops_header(specs));
  update(output / "composite/composites.hpp", composites_header(specs));
  update(output / "composite/composite.yaml", composite_manifest(specs, version));
  update(output / "python/ops.py", python_module(specs));
  update(output / "python/ops.pyi", python_stub(specs));
}

}  // namespace

int main(int argc, char** argv) {
  try {
    opdock::require(argc == 4, "usage: opgen SPEC_FOLDER OUTPUT_FOLDER VERSION");
    generate(argv[1], argv[2], argv[3]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
