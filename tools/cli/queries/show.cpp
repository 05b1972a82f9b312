// `opdock show`: all that is known of one op.
#include <fmt/format.h>

#include "tools/cli/queries/sheet.hpp"
#include "tools/cli/queries/wording.hpp"

namespace opdock::cli {
namespace {

void print_paragraph(std::string_view paragraph) {
  for (const auto line : std::views::split(paragraph, '\n')) {
    fmt::print("{}\n", printable({line.begin(), line.end()}));
  }
  fmt::print("\n");
}

std::string definition_of(const query::Details& details) {
  std::string definition = query::kKinds[details.meaning->kind];
  definition += details.calls.empty() ? "" : " of " + joined(details.calls, ", ");
  return details.meaning == details.op
             ? definition
             : text("alias of ", details.meaning->name, ", a ", definition);
}

void print_facts(const query::Details& details) {
  Table facts({"definition", definition_of(details)});
  facts.add({"group", details.op->family});
  facts.add({"status", query::kStatuses[details.op->stability]});
  facts.add({"dynamic shapes", text(query::kDynamicShapes[details.shape_need],
                                    details.data_dependent ? "; a size depends on data" : "")});
  if (details.results.size() > 1) {
    facts.add({"results", joined(details.results, ", ")});
  }
  Strings elsewhere;
  std::ranges::transform(query::counterparts(details.op->name), std::back_inserter(elsewhere),
                         &query::Counterpart::name);
  if (!elsewhere.empty()) {
    facts.add({"counterparts", joined(elsewhere, ", ")});
  }
  facts.print();
}

void print_parameters(const query::Details& details) {
  Table table({"parameter", "choices", "meaning"});
  for (size_t index = 0; index < details.parameters.size(); ++index) {
    const od_parameter& parameter = *details.op->parameters[index];
    if (parameter.choice_count > 0 || !details.parameters[index].empty()) {
      table.add({parameter.name,
                 joined(query::strings_of({parameter.choices, parameter.choice_count}), " "),
                 details.parameters[index]});
    }
  }
  table.print_if_filled();
}

void print_kernels(const query::Details& details) {
  Table table({"kernel of", "platforms", "priority", "dtypes", "limits"});
  for (query::Kernel kernel : details.kernels) {
    if (kernel.may_decline) {
      kernel.limits.emplace_back("it may decline");
    }
    table.add({kernel.plugin, joined(kernel.platforms, " "), std::to_string(kernel.priority),
               short_list(kernel.dtypes), joined(kernel.limits, "; ")});
  }
  table.print_if_filled();
}

void print_routes(const od_op* op, std::span<const Column> columns) {
  Table table({"platform", "availability", "how", "plugins", "dtypes", "notes"});
  const std::vector<Cell> cells = survey({op}, columns).front();
  for (size_t index = 0; index < columns.size(); ++index) {
    for (const Route& route : cells[index]) {
      table.add({columns[index].name, columns[index].availability, std::string(route.word),
                 joined(route.plugins, " "), short_list(route.dtypes), notes_of(route)});
    }
  }
  table.print_if_filled();
}

}  // namespace

void show_op(const ShowOptions& options) {
  const UsingSources sources(options.sources);
  const std::vector<Column> columns = columns_for(options.platforms, options.sources.probe);
  const query::Details details = query::describe(Op(options.op).get());
  print_paragraph(details.signature);
  std::ranges::for_each(details.paragraphs, print_paragraph);
  if (details.meaning != details.op) {
    std::ranges::for_each(query::describe(details.meaning).paragraphs, print_paragraph);
  }
  print_facts(details);
  print_parameters(details);
  print_kernels(details);
  print_routes(details.op, columns);
}

}  // namespace opdock::cli
