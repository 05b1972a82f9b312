#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "opdock/status.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/plugin_new.hpp"
#include "tools/cli/queries/commands.hpp"
#include "tools/cli/verdict.hpp"

namespace opdock::cli {
namespace {

void add_run(CLI::App& app, RunOptions& options) {
  CLI::App& command = *app.add_subcommand("run", "Run an ONNX model");
  command.add_option("model", options.model, "The .onnx file")->required();
  command.add_option("-i,--input", options.inputs, "An input; those not given are random")
      ->type_name("NAME=FILE.npy")
      ->allow_extra_args(false);
  command.add_option("-o,--output", options.output_folder, "Write one .npy for each output here")
      ->type_name("DIR");
  command.add_option("--platform", options.platform, "Where to run")->capture_default_str();
  command.add_option("--threads", options.threads, "The size of the thread pool")
      ->check(CLI::Range(1, 1024));
  command.add_flag("--profile", options.profile, "Show the time and the plugin of each node");
  command.callback([&] { run_model(options); });
}

void add_plugin_new(CLI::App& group, PluginNewOptions& options) {
  CLI::App& command = *group.add_subcommand("new", "Write a project with one working kernel");
  command.add_option("folder", options.folder, "Where to write it")->required();
  command.add_option("--name", options.name, "The plugin's name, by default the folder's");
  command.callback([&] { new_plugin(options); });
}

void add_plugin_check(CLI::App& app, conformance::Options& options, int& status) {
  CLI::App& group = *app.add_subcommand("plugin", "Work on one plugin")->require_subcommand(1);
  CLI::App& command = *group.add_subcommand("check", "Test every kernel that a plugin declares");
  command.add_option("plugin", options.plugin, "A .so file, or a plugin's name")->required();
  command.add_option("--op", options.ops, "Only these ops")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--dtype", options.dtypes, "Only these dtypes, each with every case")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--device", options.device, "Only this platform, or a device such as cuda:1");
  command.add_option("--seed", options.seed, "Draws the data and the sample")
      ->capture_default_str();
  command
      .add_option("--case", options.only_case, "Only the case of this number, as a failure shows")
      ->check(CLI::PositiveNumber);
  command.add_option("--jobs", options.jobs, "Worker processes, or 0 to work in this one")
      ->check(CLI::Range(0, 1024));
  command.add_option("--timeout", options.timeout, "The seconds after which a case counts as hung")
      ->check(CLI::Range(1, 1'000'000))
      ->capture_default_str();
  command.add_flag("--time", options.time, "Time each kernel beside the one that it would replace");
  command.add_flag("--quick", options.quick, "A thin sample of the cases");
  command.add_flag("--no-compare", options.no_compare, "Run the cases and judge no values");
  command.callback([&] { status = status_of_verdict([&] { return check_plugin(options); }); });
}

int execute(int count, char** arguments) {
  CLI::App app("An operator runtime: runs models, and tells what runs where.", "opdock");
  app.set_version_flag("--version", text("opdock ", api().version));
  app.require_subcommand(0, 1);
  RunOptions run;
  conformance::Options check;
  int status = 0;
  add_run(app, run);
  add_queries(app, status);
  add_plugin_check(app, check, status);
  PluginNewOptions fresh;
  add_plugin_new(*app.get_subcommand("plugin"), fresh);
  app.add_subcommand("plugins", "List the plugins, and why any is skipped")->callback(list_plugins);
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return kWrongUsage;
  }
  if (status != kWrongUsage) {
    finish_output();
  }
  return status;
}

}  // namespace
}  // namespace opdock::cli

int main(int count, char** arguments) {
  try {
    return opdock::cli::execute(count, arguments);
  } catch (const std::exception& error) {
    opdock::cli::announce(error.what());
    return opdock::cli::kFailure;
  }
}
