// `opdock map`: an op beside its counterparts in other libraries.
#include <fmt/format.h>

#include "tools/cli/queries/wording.hpp"
#include "tools/cli/table.hpp"

namespace opdock::cli {
namespace {

Json counterpart_json(const query::Counterpart& counterpart) {
  Json parameters = Json::array();
  for (const auto& [theirs, ours, difference] : counterpart.parameters) {
    parameters.push_back({{"theirs", theirs}, {"ours", ours}, {"difference", difference}});
  }
  return {{"op", counterpart.op->name},
          {"signature", query::describe(counterpart.op).signature},
          {"library", counterpart.library},
          {"name", counterpart.name},
          {"difference", counterpart.difference},
          {"parameters", parameters}};
}

void print_counterpart(const query::Counterpart& counterpart, const std::string& format) {
  const auto print_line = [&](const std::string& line) {
    fmt::print("{}\n", format == "markdown" ? markdown_text(line) + "\n" : printable(line));
  };
  print_line(text(counterpart.name, " is ", query::describe(counterpart.op).signature));
  if (counterpart.library == "mindspore") {
    print_line("Its parameters are the same.");
    return;
  }
  if (!counterpart.difference.empty()) {
    print_line(text(counterpart.name, " differs: ", counterpart.difference));
  }
  fmt::print("{}", format == "markdown" ? "" : "\n");
  Table table({counterpart.library, "opdock", "difference"});
  for (const auto& [theirs, ours, difference] : counterpart.parameters) {
    table.add({theirs.empty() ? "-" : theirs, ours.empty() ? "-" : ours, difference});
  }
  table.print_as(format);
}

}  // namespace

void map_op(const MapOptions& options) {
  const std::vector<query::Counterpart> counterparts = query::counterparts(options.name);
  require(!counterparts.empty(), options.name, " has no counterpart in another library");
  Json list = Json::array();
  for (const query::Counterpart& counterpart : counterparts) {
    if (options.format == "json") {
      list.push_back(counterpart_json(counterpart));
    } else {
      fmt::print("{}", &counterpart == counterparts.data() ? "" : "\n");
      print_counterpart(counterpart, options.format);
    }
  }
  if (options.format == "json") {
    fmt::print("{}\n", dumped({{"format", 1}, {"counterparts", list}}, /*indented=*/true));
  }
}

}  // namespace opdock::cli
