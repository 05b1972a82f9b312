// `opdock ops`: chooses the rows and columns of a support table.
#include <fmt/format.h>
#include <fnmatch.h>

#include "registry/dtype_set.hpp"
#include "registry/suggestion.hpp"
#include "tools/cli/queries/sheet.hpp"

namespace opdock::cli {
namespace {

/// An op of "nn/pooling" is in that group, in "nn" and in "pooling".
std::array<std::string_view, 3> groups_of(const od_op* op) {
  const std::string_view family = op->family;
  return {family, family.substr(0, family.find('/')), family.substr(family.find('/') + 1)};
}

void keep_groups(const Strings& groups, std::vector<const od_op*>& ops) {
  std::vector<std::string_view> known;
  std::ranges::for_each(
      ops, [&](const od_op* op) { std::ranges::copy(groups_of(op), std::back_inserter(known)); });
  Strings wanted;
  for (const std::string& group : groups) {
    const auto found = std::ranges::find(known, folded(group), lower_case);
    require(found != known.end(), "unknown group \"", group, "\"", suggestion(group, known));
    wanted.emplace_back(*found);
  }
  std::erase_if(ops, [&](const od_op* op) {
    const auto own = groups_of(op);
    return std::ranges::find_first_of(own, wanted) == own.end();
  });
}

std::vector<const od_op*> matching_ops(const OpsOptions& options) {
  std::vector<const od_op*> ops = query::ops();
  std::vector<std::string_view> names(ops.size());
  std::ranges::transform(ops, names.begin(), &od_op::name);
  if (!options.groups.empty()) {
    keep_groups(options.groups, ops);
  }
  const bool is_glob = options.pattern.find_first_of("*?[") != std::string::npos;
  const std::string glob = is_glob ? options.pattern : "*" + options.pattern + "*";
  // A group that is wholly outside the catalog was asked for on purpose.
  const bool lists_all = options.all || std::ranges::none_of(ops, &od_op::in_catalog);
  std::erase_if(ops, [&](const od_op* op) {
    const bool is_listed = lists_all || op->in_catalog != 0 || op->name == options.pattern;
    return !is_listed || fnmatch(glob.c_str(), op->name, FNM_CASEFOLD) != 0;
  });
  require(!ops.empty(), "no op matches \"", options.pattern, "\"",
          options.groups.empty() ? suggestion(folded(options.pattern), names) : " in those groups");
  return ops;
}

Sheet sheet_for(const OpsOptions& options) {
  std::vector<DType> dtypes(options.dtypes.size());
  std::ranges::transform(options.dtypes, dtypes.begin(), parse_dtype);
  const std::vector<const od_op*> ops = matching_ops(options);
  Sheet sheet{.columns = columns_for(options.platforms, options.sources.probe),
              .only_missing = options.missing};
  auto cells = survey(ops, sheet.columns, dtypes);
  for (size_t row = 0; row < ops.size(); ++row) {
    for (Cell& cell : cells[row]) {
      std::erase_if(
          cell, [&](const Route& route) { return options.missing && route.how < OD_HOW_FALLBACK; });
    }
    if (!options.missing || !std::ranges::all_of(cells[row], &Cell::empty)) {
      sheet.rows.push_back({query::describe(ops[row]), std::move(cells[row])});
    }
  }
  return sheet;
}

}  // namespace

void list_ops(const OpsOptions& options) {
  const UsingSources sources(options.sources);
  const Sheet sheet = sheet_for(options);
  if (options.format == "json" || options.format == "html") {
    fmt::print("{}", options.format == "json" ? sheet.to_json() : sheet.to_html());
    return;
  }
  sheet.to_table(/*spelled_out=*/options.format == "csv").print_as(options.format);
  for (const Column& column : sheet.columns) {
    if (!column.is_documented && !column.reason.empty()) {
      announce(column.reason);
    }
  }
}

}  // namespace opdock::cli
