// The subcommands that ask what runs where. Each prints its answer, or throws.
#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace opdock::cli {

/// Where the answers come from.
struct Sources {
  std::vector<std::string> manifests;  // These come before the installed plugins.
  bool probe = false;
};

struct OpsOptions {
  Sources sources;
  std::string pattern;
  std::vector<std::string> groups;
  std::vector<std::string> platforms;
  std::vector<std::string> dtypes;
  std::string format = "table";
  bool missing = false;
  bool all = false;
};

struct ShowOptions {
  Sources sources;
  std::string op;
  std::vector<std::string> platforms;
};

struct ExplainOptions {
  Sources sources;
  std::string op;
  std::string platform = "cpu";
  std::string dtype;
  std::vector<std::string> shapes;
};

struct CheckOptions {
  Sources sources;
  std::vector<std::string> subjects;  // A model, or op names and files of them.
  std::string platform = "cpu";
  std::string dtype;
  std::vector<std::string> denied;
  std::string format = "table";
};

struct MapOptions {
  std::string name;
  std::string format = "table";
};

struct DiffOptions {
  std::string old_file;
  std::string new_file;
  std::string format = "table";
  bool fail_on_regression = false;
};

void list_ops(const OpsOptions& options);
void show_op(const ShowOptions& options);
void explain_op(const ExplainOptions& options);
void map_op(const MapOptions& options);
// Each of these tells whether its subject passes.
bool check_support(const CheckOptions& options);
bool diff_tables(const DiffOptions& options);

/// Adds them all to the command line. A verdict sets `status`.
void add_queries(CLI::App& app, int& status);

}  // namespace opdock::cli
