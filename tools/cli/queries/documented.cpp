#include "tools/cli/queries/documented.hpp"

#include "embedded_files.hpp"
#include "registry/document.hpp"
#include "registry/suggestion.hpp"

namespace opdock::cli {
namespace {

constexpr std::array<std::string_view, 3> kDocumentedPlatforms{"ascend", "gpu", "cpu"};
constexpr std::string_view kPrefix = "mindspore:";

const Document& documentation() {
  static const Document kData = Document::from_yaml(embedded::mindspore_yaml, "mindspore.yaml");
  return kData;
}

bool lists(const Document& entry, std::string_view key, std::string_view name) {
  return std::ranges::count(entry.items_at(key), name, &Document::scalar) > 0;
}

}  // namespace

std::vector<Column> documented_columns(const std::string& platform) {
  std::vector<Column> columns;
  for (const std::string_view name : kDocumentedPlatforms) {
    if (platform.empty() || platform == name) {
      columns.push_back({.name = text(kPrefix, name),
                         .availability = "documented, not run",
                         .reason = documentation().at("source").string(),
                         .is_documented = true});
    }
  }
  require(!columns.empty(), "MindSpore documents ascend, gpu and cpu, not \"", platform, "\"",
          suggestion(platform, kDocumentedPlatforms));
  return columns;
}

Route documented_route(const od_op* op, const Column& column) {
  const std::string_view platform = std::string_view(column.name).substr(kPrefix.size());
  const std::string_view name = op != nullptr ? op->name : "";
  Route route{{op, column.name, OD_HOW_NATIVE}, "unstated"};
  for (const Document& entry : documentation().items_at("support")) {
    if (lists(entry, "ops", name)) {
      route.how = lists(entry, "platforms", platform) ? OD_HOW_NATIVE : OD_HOW_NONE;
      route.word = route.how == OD_HOW_NATIVE ? "documented" : "none";
    }
  }
  for (const Document& note : documentation().items_at("notes")) {
    const bool is_everywhere = note.find("platforms") == nullptr && route.how != OD_HOW_NONE;
    if (!lists(note, "ops", name) || !(is_everywhere || lists(note, "platforms", platform))) {
      continue;
    }
    if (const Document* limit = note.find("limit")) {
      route.conditions.push_back(limit->string());
    } else {
      const auto* kind = std::ranges::find(query::kWarningKinds, note.at("kind").string());
      route.warnings.push_back({static_cast<od_log_kind>(kind - query::kWarningKinds.begin()),
                                note.at("text").string(), note.string_or("when", "")});
    }
  }
  return route;
}

}  // namespace opdock::cli
