// Printing text that models and manifests supply, so that it stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opdock::cli {

/// With escapes for control characters and invalid UTF-8, which a terminal might obey.
std::string printable(std::string_view text);

/// With ASCII letters in lower case.
std::string folded(std::string text);

/// A line on standard error.
void announce(std::string_view message);

class Table {
 public:
  using Row = std::vector<std::string>;

  explicit Table(Row header) : rows_{std::move(header)} {}

  void add(Row row) { rows_.push_back(std::move(row)); }

  void print() const;
  void print_csv() const;
  void print_markdown() const;

 private:
  std::vector<Row> rows_;
};

}  // namespace opdock::cli
