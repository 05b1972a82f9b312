// `opdock check`: the verdict on a model or a list of ops, and its report.
#include <fmt/format.h>

#include "tools/cli/queries/findings.hpp"
#include "tools/cli/queries/wording.hpp"
#include "tools/cli/table.hpp"

namespace opdock::cli {
namespace {

constexpr size_t kMostWantedShown = 10;

bool is_true_of(const Route& route, std::string_view rule) {
  // A warning that may apply counts, except the deprecation of one way to call an op.
  const auto is_such = [&](const query::Warning& warning) {
    return query::kWarningKinds[warning.kind] == rule &&
           (warning.kind != OD_WARN_DEPRECATED || warning.when.empty());
  };
  return route.word == rule || (rule == "conditional" && !route.conditions.empty()) ||
         (route.op != nullptr && query::kStatuses[route.op->stability] == rule) ||
         std::ranges::any_of(route.warnings, is_such);
}

Strings violations_of(const Route& route, const Strings& denied) {
  Strings violations = route.how == OD_HOW_NONE ? Strings{"unsupported"} : Strings{};
  std::ranges::copy_if(denied, std::back_inserter(violations), [&](const std::string& rule) {
    return is_true_of(route, rule) && std::ranges::count(violations, rule) == 0;
  });
  return violations;
}

class Verdict {
 public:
  Verdict(std::vector<Finding> findings, Column column, const Strings& denied)
      : findings_(std::move(findings)), column_(std::move(column)) {
    for (const char* word : column_.is_documented ? kDocumentedWords : kWords) {
      counts_.emplace_back(word, std::ranges::count(findings_, word, word_of));
    }
    std::vector<query::NodeSupport> nodes;
    for (const Finding& finding : findings_) {
      nodes.push_back({"", "", "", finding.route});
      failures_ += violations_.emplace_back(violations_of(finding.route, denied)).empty() ? 0 : 1;
    }
    wanted_ = query::most_wanted(nodes);
  }

  bool passes() const { return failures_ == 0; }

  Json to_json() const {
    Json json{{"format", 1}, {"platform", cli::to_json(column_)}, {"passed", passes()}};
    for (const auto& [word, count] : counts_) {
      json["counts"][word] = count;
    }
    json["nodes"] = json["missing_kernels"] = Json::array();
    for (size_t index = 0; index < findings_.size(); ++index) {
      const auto& [name, type, remark, route] = findings_[index];
      Json node{{"name", name}, {"op", type}};
      node.update(cli::to_json(route));
      node.update(Json{{"remark", remark}, {"violations", violations_[index]}});
      json["nodes"].push_back(std::move(node));
    }
    for (const auto& [gap, nodes, freed] : wanted_) {
      json["missing_kernels"].push_back(
          {{"op", gap.op}, {"dtype", name_of(gap.dtype)}, {"nodes", nodes}, {"freed", freed}});
    }
    return json;
  }

  void print() const {
    print_findings();
    Table wanted({"missing kernel", "dtype", "needed by", "enough for"});
    for (const auto& [gap, nodes, freed] : wanted_ | std::views::take(kMostWantedShown)) {
      wanted.add({gap.op, text(gap.dtype), std::to_string(nodes), std::to_string(freed)});
    }
    wanted.print_if_filled();
    Strings parts;
    for (const auto& [word, count] : counts_) {
      parts.push_back(text(count, " ", word == "none" ? "unsupported" : word));
    }
    fmt::print("\n{} ({}): {}\n{}\n", column_.name, column_.availability, joined(parts, ", "),
               passes() ? "passed" : text("failed: ", failures_, " of ", findings_.size()));
  }

 private:
  static inline const std::vector kWords{"native", "composed", "fallback", "none"};
  static inline const std::vector kDocumentedWords{"documented", "unstated", "none"};

  static std::string_view word_of(const Finding& finding) { return finding.route.word; }

  void print_findings() const {
    Table table({"name", "op", "dtype", "how", "plugins", "violates", "notes"});
    for (size_t index = 0; index < findings_.size(); ++index) {
      const auto& [name, type, remark, route] = findings_[index];
      const std::string notes = notes_of(route);
      table.add({name, type, short_list(route.dtypes), std::string(route.word),
                 joined(route.plugins, " "), joined(violations_[index], " "),
                 text(remark, remark.empty() || notes.empty() ? "" : "; ", notes)});
    }
    table.print();
  }

  std::vector<Finding> findings_;
  Column column_;
  std::vector<Strings> violations_;  // For each finding.
  size_t failures_ = 0;
  std::vector<std::pair<std::string, ptrdiff_t>> counts_;
  std::vector<query::Wanted> wanted_;
};

}  // namespace

bool check_support(const CheckOptions& options) {
  const UsingSources sources(options.sources);
  const std::vector<Column> columns = columns_for({options.platform}, options.sources.probe);
  require(columns.size() == 1, "check takes one platform, such as ", columns.front().name);
  const Verdict verdict(find_support(options, columns.front()), columns.front(), options.denied);
  if (options.format == "json") {
    fmt::print("{}\n", dumped(verdict.to_json(), /*indented=*/true));
  } else {
    verdict.print();
  }
  return verdict.passes();
}

}  // namespace opdock::cli
