#include "tools/cli/queries/snapshot.hpp"

#include "tools/cli/queries/text_files.hpp"
#include "tools/cli/queries/wording.hpp"
#include "tools/cli/table.hpp"

namespace opdock::cli {
namespace {

using Parsed = nlohmann::json;

std::set<std::string> strings_at(const Parsed& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? std::set<std::string>()
                                                   : found->get<std::set<std::string>>();
}

void add_route(const Parsed& route, Snapshot::Ways& ways) {
  const Snapshot::Way way{folded(route.at("how")), strings_at(route, "conditions"),
                          strings_at(route, "warnings")};
  rank_of(way.how);
  const std::set<std::string> dtypes = strings_at(route, "dtypes");
  for (const std::string& dtype : dtypes.empty() ? std::set<std::string>{""} : dtypes) {
    require(ways.emplace(folded(dtype), way).second, "\"", dtype, "\" has two routes");
  }
}

Snapshot::Op read_op(const Parsed& entry) {
  Snapshot::Op op;
  for (const char* key : {"status", "signature", "dynamic_shapes"}) {
    if (entry.contains(key)) {
      op.facts[key] = entry[key];
    }
  }
  for (const auto& [platform, cell] : entry.at("platforms").get_ref<const Parsed::object_t&>()) {
    Snapshot::Ways& ways = op.platforms[folded(platform)];
    if (cell.contains("routes")) {
      std::ranges::for_each(cell["routes"].get_ref<const Parsed::array_t&>(),
                            [&](const Parsed& route) { add_route(route, ways); });
    } else {
      add_route(cell, ways);
    }
  }
  return op;
}

/// Without the library's own number for the error.
std::string_view message_of(const std::exception& error) {
  const std::string_view message = error.what();
  return message.starts_with("[json.") ? message.substr(message.find("] ") + 2) : message;
}

}  // namespace

Snapshot Snapshot::read(const std::string& path) {
  const std::string content = read_text(path);
  Snapshot snapshot;
  std::string place;
  try {
    const Parsed document = Parsed::parse(content, nullptr, true, /*ignore_comments=*/true);
    require(document.contains("format") && document.contains("ops"),
            "it is not an output of `opdock ops --format json`");
    require(document["format"] == 1, "this release reads only format 1");
    for (const Parsed& entry : document["ops"].get_ref<const Parsed::array_t&>()) {
      place = text("op number ", snapshot.ops.size() + 1, ": ");
      const std::string name = entry.at("name");
      place = text(name, ": ");
      const auto [added, is_new] = snapshot.ops.emplace(name, read_op(entry));
      require(is_new, "it is listed twice");
      std::ranges::copy(added->second.platforms | std::views::keys,
                        std::inserter(snapshot.platforms, snapshot.platforms.end()));
    }
  } catch (const std::exception& error) {
    fail(OD_INVALID_ARGUMENT, path, ": ", place, message_of(error));
  }
  return snapshot;
}

int rank_of(const std::string& how) {
  constexpr std::array kOrder{"native", "documented", "composed", "unstated", "fallback", "none"};
  const auto* found = std::ranges::find(kOrder, how);
  require(found != kOrder.end(), "\"", how, "\" is not native, composed, fallback or none");
  return static_cast<int>(found - kOrder.begin());
}

}  // namespace opdock::cli
