#include <CLI/CLI.hpp>

#include "tools/cli/queries/commands.hpp"
#include "tools/cli/verdict.hpp"

namespace opdock::cli {
namespace {

/// Options that live as long as the command, which runs `run` on them.
template <class Options, class Run>
Options& options_for(CLI::App& command, Run run) {
  const auto options = std::make_shared<Options>();
  command.callback([options, run] { run(*options); });
  return *options;
}

/// An option that may be repeated, or given several values separated by commas.
CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                      const std::string& help) {
  return command.add_option(name, values, help)->delimiter(',')->allow_extra_args(false);
}

void add_format(CLI::App& command, std::string& format, const std::vector<std::string>& choices) {
  command.add_option("--format", format, "How to print")
      ->transform(CLI::IsMember(choices, CLI::ignore_case))
      ->capture_default_str();
}

void add_manifests(CLI::App& command, Sources& sources) {
  command
      .add_option("--manifest", sources.manifests,
                  "Also this manifest or plugin, ahead of any of the same name")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

void add_sources(CLI::App& command, Sources& sources) {
  add_manifests(command, sources);
  command.add_flag("--probe", sources.probe, "Open the plugins, to learn what this machine has");
}

constexpr const char* kPlatformsHelp =
    "Only these platforms, variants such as acme:gen2, or mindspore for its documentation";

void add_ops(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("ops", "Show which ops run where, in which dtypes");
  auto& options = options_for<OpsOptions>(command, list_ops);
  command.add_option("pattern", options.pattern, "Part of a name, or a glob such as '*pool*'");
  add_list(command, "--group", options.groups, "Only these groups, such as nn or nn/pooling");
  add_list(command, "--platform", options.platforms, kPlatformsHelp);
  add_list(command, "--dtype", options.dtypes, "Only these dtypes");
  command.add_flag("--missing", options.missing, "Only what falls back or does not run");
  command.add_flag("--all", options.all, "Also the primitives and ONNX ops outside the catalog");
  add_format(command, options.format, {"table", "json", "csv", "markdown", "html"});
  add_sources(command, options.sources);
}

void add_show(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("show", "Show an op's signature, definition, kernels and warnings");
  auto& options = options_for<ShowOptions>(command, show_op);
  command.add_option("op", options.op, "The op's name")->required();
  add_list(command, "--platform", options.platforms, kPlatformsHelp);
  add_sources(command, options.sources);
}

void add_explain(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("explain", "Show which kernel a call would get, and why");
  auto& options = options_for<ExplainOptions>(command, explain_op);
  command.add_option("op", options.op, "The op's name")->required();
  command.add_option("--platform", options.platform, "Where the call runs")->capture_default_str();
  command.add_option("--dtype", options.dtype, "The operands' dtype");
  // One value at a time, or CLI11 would take "[2, 3]" for two.
  const auto add_shape = [&](const std::string& shape) { options.shapes.push_back(shape); };
  command
      .add_option_function<std::string>("--shape", add_shape,
                                        "Such as 2,3: once for each operand, in order")
      ->trigger_on_parse();
  add_manifests(command, options.sources);
}

void add_check(CLI::App& app, int& status) {
  CLI::App& command =
      *app.add_subcommand("check", "Show how a model or a list of ops would run on a platform");
  auto& options = options_for<CheckOptions>(command, [&](const CheckOptions& given) {
    status = status_of_verdict([&] { return check_support(given); });
  });
  command
      .add_option("subject", options.subjects,
                  "An .onnx file; or names of ops, files of names, and - for standard input")
      ->required();
  command.add_option("--platform", options.platform, "Where it would run")->capture_default_str();
  command.add_option("--dtype", options.dtype, "For a list of ops; by default, float32 if taken");
  add_list(command, "--deny", options.denied, "Fail for these too, beside what does not run")
      ->transform(CLI::IsMember({"composed", "fallback", "conditional", "experimental",
                                 "deprecated", "accuracy", "nondeterminism", "performance"},
                                CLI::ignore_case));
  add_format(command, options.format, {"table", "json"});
  command.add_flag_callback("--json", [&] { options.format = "json"; }, "As --format json");
  add_sources(command, options.sources);
}

void add_map(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("map", "Show an op's counterparts in PyTorch, TensorFlow and ONNX");
  auto& options = options_for<MapOptions>(command, map_op);
  command.add_option("name", options.name, "Such as torch.ones, tf.ones, Relu or ones")->required();
  add_format(command, options.format, {"table", "json", "markdown"});
}

void add_diff(CLI::App& app, int& status) {
  CLI::App& command = *app.add_subcommand("diff", "Compare two outputs of `ops --format json`");
  auto& options = options_for<DiffOptions>(command, [&](const DiffOptions& given) {
    status = status_of_verdict([&] { return diff_tables(given); });
  });
  command.add_option("old", options.old_file, "The earlier file")->required();
  command.add_option("new", options.new_file, "The later file")->required();
  command.add_flag("--fail-on-regression", options.fail_on_regression,
                   "Exit with 1 if anything got worse");
  add_format(command, options.format, {"table", "json", "csv", "markdown"});
}

}  // namespace

void add_queries(CLI::App& app, int& status) {
  add_ops(app);
  add_show(app);
  add_explain(app);
  add_check(app, status);
  add_map(app);
  add_diff(app, status);
}

}  // namespace opdock::cli
