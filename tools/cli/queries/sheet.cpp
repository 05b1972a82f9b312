#include "tools/cli/queries/sheet.hpp"

#include <fmt/format.h>

#include "embedded_files.hpp"
#include "tools/cli/queries/wording.hpp"

namespace opdock::cli {
namespace {

/// The dtypes that stay on the platform as one route, or else those that fall back.
Route summary_of(const Cell& cell) {
  Route summary{{nullptr, "", OD_HOW_NONE}, "none"};
  for (const Route& route : cell) {
    if (&route == cell.data()) {
      summary = route;
    } else if (route.how <= std::max(summary.how, OD_HOW_COMPOSED)) {
      std::ranges::copy(route.dtypes, std::back_inserter(summary.dtypes));
      std::ranges::copy(route.conditions, std::back_inserter(summary.conditions));
      std::ranges::copy(route.warnings, std::back_inserter(summary.warnings));
    }
  }
  summary.dtypes.resize(summary.how == OD_HOW_NONE ? 0 : summary.dtypes.size());
  std::ranges::sort(summary.dtypes);
  return summary;
}

Strings distinct(Strings items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
  return items;
}

Json cell_json(const Cell& cell) {
  const Route summary = summary_of(cell);
  Json json;
  json["how"] = summary.word;
  json["dtypes"] = names_of(summary.dtypes);
  json["dtypes_in_short"] = short_list(summary.dtypes);
  json["conditions"] = distinct(summary.conditions);
  json["warnings"] = distinct(warnings_of(summary));
  Json& routes = json["routes"] = Json::array();
  std::ranges::for_each(cell, [&](const Route& route) { routes.push_back(to_json(route)); });
  return json;
}

std::string replaced(std::string_view text, std::string_view mark, std::string_view content) {
  std::string result;
  for (size_t found = text.find(mark); found != std::string_view::npos; found = text.find(mark)) {
    result.append(text.substr(0, found)).append(content);
    text.remove_prefix(found + mark.size());
  }
  return result.append(text);
}

}  // namespace

Table Sheet::to_table(bool spelled_out) const {
  Table::Row header{"op",      "platform", "availability", "how",
                    "plugins", "dtypes",   "status",       "dynamic shapes"};
  const Strings last =
      spelled_out ? Strings{"missing", "conditions", "warnings"} : Strings{"notes"};
  header.insert(header.end(), last.begin(), last.end());
  Table table(header);
  const Cell not_taken{summary_of({})};
  for (const auto& [details, cells] : rows) {
    for (size_t index = 0; index < columns.size(); ++index) {
      const Column& column = columns[index];
      for (const Route& route : cells[index].empty() && !only_missing ? not_taken : cells[index]) {
        Table::Row row{details.op->name,
                       column.name,
                       column.availability,
                       std::string(route.word),
                       joined(route.plugins, " "),
                       spelled_out ? joined(names_of(route.dtypes), " ") : short_list(route.dtypes),
                       query::kStatuses[details.op->stability],
                       column.is_documented ? "" : query::kDynamicShapes[details.shape_need],
                       spelled_out ? joined(missing_of(route), " ") : notes_of(route)};
        if (spelled_out) {
          row.insert(row.end(), {joined(route.conditions, "; "), joined(warnings_of(route), "; ")});
        }
        table.add(std::move(row));
      }
    }
  }
  return table;
}

std::string Sheet::to_json() const {
  Json platforms = Json::array();
  std::ranges::for_each(columns,
                        [&](const auto& each) { platforms.push_back(cli::to_json(each)); });
  std::string document = fmt::format(R"({{"format":1,"version":{},"platforms":{},"ops":[)",
                                     dumped(api().version), dumped(platforms));
  for (const Row& row : rows) {
    const od_op& op = *row.details.op;
    Json json;
    json["name"] = op.name;
    json["group"] = op.family;
    json["status"] = query::kStatuses[op.stability];
    json["summary"] = op.summary;
    json["signature"] = row.details.signature;
    json["dynamic_shapes"] = query::kDynamicShapes[row.details.shape_need];
    json["data_dependent"] = row.details.data_dependent;
    Json& cells = json["platforms"] = Json::object();
    for (size_t index = 0; index < columns.size(); ++index) {
      if (!row.cells[index].empty() || !only_missing) {
        cells[columns[index].name] = cell_json(row.cells[index]);
      }
    }
    document.append(&row == rows.data() ? "\n" : ",\n").append(dumped(json));
  }
  return document + "\n]}\n";
}

std::string Sheet::to_html() const {
  const std::string page = replaced(replaced(embedded::page_html, "/*style*/", embedded::page_css),
                                    "/*script*/", embedded::page_js);
  // Without a "<", no text of a manifest can close the element that holds the data.
  return replaced(page, "/*data*/", replaced(to_json(), "<", "\\u003c"));
}

}  // namespace opdock::cli
