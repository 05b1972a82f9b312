#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <span>

#include "opdock/query.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/table.hpp"

namespace opdock::cli {

void list_plugins() {
  Table table({"plugin", "version", "platforms", "ops", "path", "state"});
  const auto add = [&](const od_plugin_info& plugin) {
    table.add({plugin.name, plugin.version,
               fmt::to_string(fmt::join(std::span(plugin.platforms, plugin.platform_count), " ")),
               std::to_string(plugin.op_count), plugin.path,
               plugin.state == OD_PLUGIN_SKIPPED ? text("skipped: ", plugin.reason) : "loaded"});
  };
  query::visit<od_plugin_info>(add, api().visit_plugins, Context::current().get(), /*open=*/1);
  table.print();
}

}  // namespace opdock::cli
