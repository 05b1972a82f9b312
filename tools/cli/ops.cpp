// `opdock ops`: the support table, from manifests alone.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <nlohmann/json.hpp>
#include <set>

#include "opdock/context.hpp"
#include "registry/dtype_set.hpp"
#include "registry/suggestion.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/table.hpp"
#include "tools/cli/visiting.hpp"

namespace opdock::cli {
namespace {

using Json = nlohmann::ordered_json;
using Strings = std::vector<std::string>;

// In the order of od_how.
constexpr std::array kHows{"none", "native", "composed", "fallback"};

/// One way that an op runs on a platform.
struct Route {
  od_how how = OD_HOW_NONE;
  std::string plugin{};
  Strings conditions{};
  Strings warnings{};

  bool operator==(const Route&) const = default;
};

struct Support {
  Route route;
  Strings dtypes;
};

/// The op's dtypes, grouped by their route. The best comes first, and there is at least one.
std::vector<Support> support_of(const od_op* op, const std::string& platform, DType only) {
  std::vector<Support> groups;
  const auto add = [&](const od_support& cell) {
    if (is_valid(only) && cell.dtype != only) {
      return;
    }
    const Route route{cell.how, cell.plugin,
                      Strings(cell.conditions, cell.conditions + cell.condition_count),
                      Strings(cell.warnings, cell.warnings + cell.warning_count)};
    auto group = std::ranges::find(groups, route, &Support::route);
    if (group == groups.end()) {
      group = groups.insert(group, {route, {}});
    }
    group->dtypes.emplace_back(name_of(cell.dtype));
  };
  visit<od_support>(add, api().visit_support, Context::current().get(), op, platform.c_str());
  std::ranges::stable_sort(groups, {}, [](const Support& group) {
    return group.route.how == OD_HOW_NONE ? OD_HOW_FALLBACK + 1 : static_cast<int>(group.route.how);
  });
  groups.resize(std::max<size_t>(groups.size(), 1));
  return groups;
}

Strings platforms_to_show(const std::string& given) {
  if (!given.empty()) {
    return {folded(given) == "gpu" ? "cuda" : folded(given)};
  }
  Strings platforms{"cpu"};
  const auto add = [&](const od_plugin_info& plugin) {
    for (const char* platform : std::span(plugin.platforms, plugin.platform_count)) {
      if (plugin.state != OD_PLUGIN_SKIPPED && std::ranges::count(platforms, platform) == 0) {
        platforms.emplace_back(platform);
      }
    }
  };
  visit<od_plugin_info>(add, api().visit_plugins, Context::current().get(), /*open=*/0);
  return platforms;
}

std::vector<const od_op*> matching_ops(const OpsOptions& options) {
  const bool is_glob = options.pattern.find_first_of("*?[") != std::string::npos;
  const std::string glob = is_glob ? options.pattern : "*" + options.pattern + "*";
  const od_context* context = Context::current().get();
  std::vector<const od_op*> ops;
  std::vector<std::string_view> names;
  for (size_t index = 0; index < api().op_count(context); ++index) {
    const od_op* op = nullptr;
    check(api().op_at(context, index, &op));
    names.emplace_back(op->name);
    const bool is_listed = options.all || op->in_catalog != 0 || op->name == options.pattern;
    if (is_listed && fnmatch(glob.c_str(), op->name, FNM_CASEFOLD) == 0) {
      ops.push_back(op);
    }
  }
  require(!ops.empty(), "no op matches \"", options.pattern, "\"",
          suggestion(options.pattern, names));
  return ops;
}

/// The summary covers the dtypes that stay on the platform, or else those that fall back.
Json to_json(const std::vector<Support>& groups) {
  const od_how best = groups.front().route.how;
  Strings dtypes;
  std::set<std::string> conditions;
  std::set<std::string> warnings;
  Json routes = Json::array();
  for (const auto& [route, its_dtypes] : groups) {
    if (route.how == OD_HOW_NONE) {
      continue;
    }
    if (route.how != OD_HOW_FALLBACK || best == OD_HOW_FALLBACK) {
      dtypes.insert(dtypes.end(), its_dtypes.begin(), its_dtypes.end());
      conditions.insert(route.conditions.begin(), route.conditions.end());
      warnings.insert(route.warnings.begin(), route.warnings.end());
    }
    routes.push_back({{"how", kHows[route.how]},
                      {"plugin", route.plugin},
                      {"dtypes", its_dtypes},
                      {"conditions", route.conditions},
                      {"warnings", route.warnings}});
  }
  std::ranges::sort(dtypes, {}, find_dtype);
  return {{"how", kHows[best]},
          {"dtypes", dtypes},
          {"conditions", conditions},
          {"warnings", warnings},
          {"routes", routes}};
}

void print_json(std::span<const od_op* const> ops, const Strings& platforms, DType dtype) {
  Json entries = Json::array();
  for (const od_op* op : ops) {
    Json cells = Json::object();
    for (const std::string& platform : platforms) {
      cells[platform] = to_json(support_of(op, platform, dtype));
    }
    entries.push_back({{"name", op->name}, {"summary", op->summary}, {"platforms", cells}});
  }
  const Json document{{"format", 1}, {"ops", entries}};
  fmt::print("{}\n", document.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace));
}

Table to_table(std::span<const od_op* const> ops, const Strings& platforms, DType dtype) {
  const auto joined = [](const Strings& items, std::string_view separator) {
    return fmt::to_string(fmt::join(items, separator));
  };
  Table table({"op", "platform", "how", "plugin", "dtypes", "conditions", "warnings"});
  for (const od_op* op : ops) {
    for (const std::string& platform : platforms) {
      for (const auto& [route, dtypes] : support_of(op, platform, dtype)) {
        table.add({op->name, platform, kHows[route.how], route.plugin, joined(dtypes, " "),
                   joined(route.conditions, "; "), joined(route.warnings, "; ")});
      }
    }
  }
  return table;
}

}  // namespace

void list_ops(const OpsOptions& options) {
  const DType dtype = options.dtype.empty() ? OD_NO_DTYPE : parse_dtype(options.dtype);
  const std::vector<const od_op*> ops = matching_ops(options);
  const Strings platforms = platforms_to_show(options.platform);
  if (options.format == "json") {
    print_json(ops, platforms, dtype);
  } else if (options.format == "csv") {
    to_table(ops, platforms, dtype).print_csv();
  } else if (options.format == "markdown") {
    to_table(ops, platforms, dtype).print_markdown();
  } else {
    to_table(ops, platforms, dtype).print();
  }
}

}  // namespace opdock::cli
