// A support table, and its forms.
#pragma once

#include "tools/cli/queries/survey.hpp"
#include "tools/cli/table.hpp"

namespace opdock::cli {

struct Sheet {
  struct Row {
    query::Details details;
    std::vector<Cell> cells;
  };

  std::vector<Column> columns;
  std::vector<Row> rows{};
  bool only_missing = false;  // An empty cell then lacks nothing, and is left out.

  /// A line for each route. `spelled_out` has every dtype's name, and a column for each kind of
  /// note.
  Table to_table(bool spelled_out) const;
  /// One op a line.
  std::string to_json() const;
  /// One page that needs no other file.
  std::string to_html() const;
};

}  // namespace opdock::cli
