// Printing text that models and manifests supply, so that it stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opdock::cli {

/// With escapes for control characters and invalid UTF-8, which a terminal might obey.
std::string printable(std::string_view text);

/// The same, with Markdown's marks escaped.
std::string markdown_text(std::string_view text);

/// With ASCII letters in lower case.
std::string folded(std::string text);

/// A line on standard error.
void announce(std::string_view message);

/// Throws if standard output could not all be written.
void finish_output();

class Table {
 public:
  using Row = std::vector<std::string>;

  explicit Table(Row header) : rows_{std::move(header)} {}

  void add(Row row) { rows_.push_back(std::move(row)); }

  void print() const;
  /// After an empty line, unless it has only its header.
  void print_if_filled() const;
  /// `format` is "table", "csv" or "markdown".
  void print_as(std::string_view format) const;

 private:
  void print_csv() const;
  void print_markdown() const;

  std::vector<Row> rows_;
};

}  // namespace opdock::cli
