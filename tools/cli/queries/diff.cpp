// `opdock diff`: what changed between two saved support tables.
#include <fmt/format.h>

#include "tools/cli/queries/snapshot.hpp"
#include "tools/cli/queries/wording.hpp"
#include "tools/cli/table.hpp"

namespace opdock::cli {
namespace {

struct Change {
  std::string kind;
  std::string op;
  std::string platform;
  std::string detail;
  bool is_regression;
  Strings dtypes{};
};

/// The keys of two maps, in order.
template <class Map>
std::set<std::string> keys_of(const Map& one, const Map& other) {
  std::set<std::string> keys;
  for (const Map* map : {&one, &other}) {
    std::ranges::copy(*map | std::views::keys, std::inserter(keys, keys.end()));
  }
  return keys;
}

template <class Map>
const Map::mapped_type& found_or_empty(const Map& map, const std::string& key) {
  static const typename Map::mapped_type kEmpty{};
  const auto found = map.find(key);
  return found == map.end() ? kEmpty : found->second;
}

Strings only_in(const std::set<std::string>& one, const std::set<std::string>& other) {
  Strings items;
  std::ranges::set_difference(one, other, std::back_inserter(items));
  return items;
}

bool is_worse(const std::string& fact, const std::string& before, const std::string& after) {
  const auto is_later_in = [&](const auto& words) {
    return std::ranges::find(words, after) > std::ranges::find(words, before);
  };
  return (fact == "status" && is_later_in(query::kStatuses)) ||
         (fact == "dynamic_shapes" && is_later_in(query::kDynamicShapes));
}

class Comparison {
 public:
  Comparison(const Snapshot& before, const Snapshot& after) {
    for (const std::string& platform : only_in(after.platforms, before.platforms)) {
      changes_.push_back({"platform added", "", platform, "", false});
    }
    for (const std::string& platform : only_in(before.platforms, after.platforms)) {
      changes_.push_back({"platform removed", "", platform, "", true});
    }
    std::ranges::set_intersection(before.platforms, after.platforms, std::back_inserter(shared_));
    for (const std::string& name : keys_of(before.ops, after.ops)) {
      if (!before.ops.contains(name) || !after.ops.contains(name)) {
        const bool is_removed = before.ops.contains(name);
        changes_.push_back({is_removed ? "op removed" : "op added", name, "", "", is_removed});
      } else {
        compare(name, before.ops.at(name), after.ops.at(name));
      }
    }
  }

  const std::vector<Change>& changes() const { return changes_; }

 private:
  void compare(const std::string& name, const Snapshot::Op& before, const Snapshot::Op& after) {
    for (const auto& [fact, was] : before.facts) {
      if (const std::string& now = found_or_empty(after.facts, fact); !now.empty() && now != was) {
        changes_.push_back(
            {fact + " changed", name, "", text(was, " -> ", now), is_worse(fact, was, now)});
      }
    }
    for (const std::string& platform : shared_) {
      const Snapshot::Ways& were = found_or_empty(before.platforms, platform);
      const Snapshot::Ways& are = found_or_empty(after.platforms, platform);
      const size_t first = changes_.size();
      for (const std::string& dtype : keys_of(were, are)) {
        for (Change& change : changes_of(found_or_empty(were, dtype), found_or_empty(are, dtype))) {
          change.op = name;
          change.platform = platform;
          merge(std::move(change), dtype, first);
        }
      }
    }
  }

  /// A condition or a warning that comes with a better route is no regression.
  static std::vector<Change> changes_of(const Snapshot::Way& was, const Snapshot::Way& now) {
    std::vector<Change> changes;
    const int loss = rank_of(now.how) - rank_of(was.how);
    if (loss != 0) {
      changes.push_back({"route changed", "", "", was.how + " -> " + now.how, loss > 0});
    }
    for (const auto& [noun, notes] : {std::pair("condition", &Snapshot::Way::conditions),
                                      std::pair("warning", &Snapshot::Way::warnings)}) {
      for (const std::string& note : only_in(now.*notes, was.*notes)) {
        changes.push_back({text(noun, " added"), "", "", note, loss >= 0});
      }
      for (const std::string& note : only_in(was.*notes, now.*notes)) {
        changes.push_back({text(noun, " removed"), "", "", note, false});
      }
    }
    return changes;
  }

  /// Dtypes that changed alike share a line. The cell's own lines start at `first`.
  void merge(Change change, const std::string& dtype, size_t first) {
    auto same = std::ranges::find_if(
        changes_.begin() + static_cast<ptrdiff_t>(first), changes_.end(), [&](const Change& other) {
          return other.kind == change.kind && other.detail == change.detail &&
                 other.is_regression == change.is_regression;
        });
    if (same == changes_.end()) {
      same = changes_.insert(same, std::move(change));
    }
    if (!dtype.empty()) {
      same->dtypes.push_back(dtype);
    }
  }

  Strings shared_;  // The platforms that both have.
  std::vector<Change> changes_;
};

}  // namespace

bool diff_tables(const DiffOptions& options) {
  const Snapshot before = Snapshot::read(options.old_file);
  const Comparison comparison(before, Snapshot::read(options.new_file));
  const auto regressions = std::ranges::count_if(comparison.changes(), &Change::is_regression);
  Json list = Json::array();
  Table table({"change", "op", "platform", "regression", "detail", "dtypes"});
  for (const auto& [kind, op, platform, detail, is_regression, dtypes] : comparison.changes()) {
    table.add({kind, op, platform, is_regression ? "yes" : "", detail, joined(dtypes, " ")});
    list.push_back({{"change", kind},
                    {"op", op},
                    {"platform", platform},
                    {"regression", is_regression},
                    {"detail", detail},
                    {"dtypes", dtypes}});
  }
  if (options.format == "json") {
    const Json report{{"format", 1}, {"regressions", regressions}, {"changes", list}};
    fmt::print("{}\n", dumped(report, /*indented=*/true));
  } else if (options.format == "table" && list.empty()) {
    fmt::print("no changes\n");
  } else {
    table.print_as(options.format);
  }
  return !options.fail_on_regression || regressions == 0;
}

}  // namespace opdock::cli
