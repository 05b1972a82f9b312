#include "tools/cli/queries/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "registry/dtype_set.hpp"

namespace opdock::cli {

std::string joined(const Strings& items, std::string_view separator) {
  return fmt::to_string(fmt::join(items, separator));
}

Strings names_of(std::span<const DType> dtypes) {
  Strings names;
  std::ranges::transform(dtypes, std::back_inserter(names),
                         [](DType dtype) { return std::string(name_of(dtype)); });
  return names;
}

std::string short_list(std::span<const DType> dtypes) {
  const auto is_float8 = [](std::string_view word) { return word.starts_with("float8"); };
  std::vector<std::string_view> words = DTypeSet(dtypes).words();
  if (std::ranges::count_if(words, is_float8) ==
      std::ranges::count_if(kDTypes, is_float8, &DTypeInfo::name)) {
    std::ranges::replace_if(words, is_float8, "float8");
    words.erase(std::ranges::unique(words).begin(), words.end());
  }
  return fmt::to_string(fmt::join(words, " "));
}

Strings warnings_of(const query::Support& support) {
  Strings lines;
  for (const auto& [kind, text, when] : support.warnings) {
    lines.push_back(fmt::format("{}: {}{}", query::kWarningKinds[kind], text,
                                when.empty() ? "" : " (when " + when + ")"));
  }
  return lines;
}

Strings missing_of(const query::Support& support) {
  Strings names;
  for (const query::Gap& gap : support.gaps) {
    if (std::ranges::count(names, gap.op) == 0) {
      names.push_back(gap.op);
    }
  }
  return names;
}

std::string notes_of(const query::Support& support) {
  Strings notes;
  if (!support.gaps.empty()) {
    notes.push_back("lacks " + joined(missing_of(support), ", "));
  }
  for (const std::string& condition : support.conditions) {
    notes.push_back("if " + condition);
  }
  std::ranges::move(warnings_of(support), std::back_inserter(notes));
  return joined(notes, "; ");
}

Json to_json(const Route& route) {
  Json json;
  json["how"] = route.word;
  json["plugins"] = route.plugins;
  json["dtypes"] = names_of(route.dtypes);
  json["dtypes_in_short"] = short_list(route.dtypes);
  json["conditions"] = route.conditions;
  json["warnings"] = warnings_of(route);
  json["missing"] = missing_of(route);
  return json;
}

Json to_json(const Column& column) {
  return {{"name", column.name},
          {"availability", column.availability},
          {"reason", column.reason},
          {"variants", column.variants}};
}

std::string dumped(const Json& json, bool indented) {
  return json.dump(indented ? 2 : -1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

}  // namespace opdock::cli
