#include "tools/cli/queries/survey.hpp"

#include <filesystem>

#include "tools/cli/queries/documented.hpp"
#include "tools/cli/table.hpp"

namespace opdock::cli {
namespace {

/// The core skips a plugin that it cannot read. One that the user named must not go unnoticed.
void require_read(const std::string& manifest) {
  const auto wanted = std::filesystem::absolute(manifest).lexically_normal();
  const auto check_one = [&](const od_plugin_info& plugin) {
    const bool names_it = std::string_view(plugin.reason).starts_with(wanted.filename().string());
    require(plugin.path != wanted || plugin.state != OD_PLUGIN_SKIPPED,
            names_it ? "" : manifest + ": ", plugin.reason);
  };
  query::visit<od_plugin_info>(check_one, api().visit_plugins, Context::current().get(), 0);
}

Column column_of(const query::Platform& platform, const std::string& name) {
  return {name, query::kAvailabilities[platform.availability], platform.reason, platform.variants};
}

void add_columns(const std::string& given, std::span<const query::Platform> platforms,
                 std::vector<Column>& columns) {
  const std::string name = folded(given);
  const size_t colon = std::min(name.find(':'), name.size());
  const std::string base = name.substr(0, colon) == "gpu" ? "cuda" : name.substr(0, colon);
  const auto platform = std::ranges::find(platforms, base, &query::Platform::name);
  if (platform == platforms.end() && base == "mindspore") {
    std::ranges::copy(documented_columns(name.substr(std::min(colon + 1, name.size()))),
                      std::back_inserter(columns));
    return;
  }
  require(
      platform != platforms.end() || base != "ascend",
      "no plugin here runs on Ascend; --platform mindspore:ascend shows what MindSpore documents");
  query::support({}, {given});  // It refuses a wrong name, with a suggestion.
  columns.push_back(column_of(*platform, base + name.substr(colon)));
}

}  // namespace

UsingSources::UsingSources(const Sources& sources)
    : runtime_({.plugin_paths = sources.manifests}), using_(runtime_.context()) {
  std::ranges::for_each(sources.manifests, require_read);
}

std::vector<Column> columns_for(const Strings& names, bool probe) {
  const std::vector<query::Platform> platforms = query::platforms(probe);
  std::vector<Column> asked;
  std::ranges::for_each(names, [&](const auto& name) { add_columns(name, platforms, asked); });
  for (const query::Platform& platform : names.empty() ? platforms : decltype(platforms)()) {
    asked.push_back(column_of(platform, platform.name));
  }
  std::vector<Column> columns;
  std::ranges::copy_if(asked, std::back_inserter(columns), [&](const Column& column) {
    return std::ranges::count(columns, column.name, &Column::name) == 0;
  });
  return columns;
}

std::vector<std::vector<Cell>> survey(const std::vector<const od_op*>& ops,
                                      std::span<const Column> columns,
                                      const std::vector<DType>& dtypes) {
  std::vector<std::vector<Cell>> cells(ops.size(), std::vector<Cell>(columns.size()));
  Strings ours;
  for (size_t column = 0; column < columns.size(); ++column) {
    if (!columns[column].is_documented) {
      ours.push_back(columns[column].name);
      continue;
    }
    for (size_t row = 0; row < ops.size(); ++row) {
      cells[row][column] = {documented_route(ops[row], columns[column])};
    }
  }
  size_t row = 0;
  for (query::Support& support : query::support(ops, ours, dtypes)) {
    while (ops[row] != support.op) {
      ++row;
    }
    const auto column = std::ranges::find(columns, folded(support.platform), &Column::name);
    const std::string_view word = query::kHows[support.how];
    cells[row][column - columns.begin()].push_back({std::move(support), word});
  }
  return cells;
}

}  // namespace opdock::cli
