// The subcommands that run something. Each prints its result, or throws an error that names the
// cause.
#pragma once

#include <string>
#include <vector>

#include "tools/conformance/options.hpp"

namespace opdock::cli {

struct RunOptions {
  std::string model;
  std::vector<std::string> inputs;  // Each is NAME=FILE.
  std::string output_folder;
  std::string platform = "cpu";
  int threads = 0;
  bool profile = false;
};

void run_model(const RunOptions& options);
void list_plugins();
/// Whether every case passed.
bool check_plugin(const conformance::Options& options);

}  // namespace opdock::cli
