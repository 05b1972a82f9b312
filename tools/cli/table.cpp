#include "tools/cli/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <locale>
#include <ranges>

#include "opdock/error.hpp"

namespace opdock::cli {
namespace {

std::string csv_cell(std::string_view text) {
  const std::string plain = printable(text);
  // A spreadsheet would evaluate a cell that starts like a formula.
  std::string cell = plain.find_first_of("=+-@") == 0 ? "'" : "";
  for (const char letter : plain) {
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return cell.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace

std::string markdown_text(std::string_view text) {
  constexpr std::string_view kMarkup = "\\`*_[]<>|&~$";
  const std::string plain = printable(text);
  std::string cell;
  for (size_t index = 0; index < plain.size(); ++index) {
    // An underscore that follows a letter cannot start emphasis.
    const bool is_inert =
        plain[index] == '_' && index > 0 && std::isalnum(plain[index - 1], std::locale::classic());
    if (!is_inert && kMarkup.find(plain[index]) != std::string_view::npos) {
      cell += '\\';
    }
    cell += plain[index];
  }
  return cell;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; })) {
    return std::string(text);
  }
  const std::string quoted = fmt::format("{:?}", text);
  std::string result;
  for (size_t index = 1; index + 1 < quoted.size(); ++index) {
    if (quoted[index] == '\\' && (quoted[index + 1] == '"' || quoted[index + 1] == '\\')) {
      ++index;
    }
    result += quoted[index];
  }
  return result;
}

std::string folded(std::string text) {
  std::use_facet<std::ctype<char>>(std::locale::classic())
      .tolower(text.data(), text.data() + text.size());
  return text;
}

void announce(std::string_view message) { fmt::print(stderr, "opdock: {}\n", printable(message)); }

void finish_output() {
  require(std::fflush(stdout) == 0 && std::ferror(stdout) == 0, "cannot write to standard output");
}

void Table::print_if_filled() const {
  if (rows_.size() > 1) {
    fmt::print("\n");
    print();
  }
}

void Table::print_as(std::string_view format) const {
  if (format == "csv") {
    print_csv();
  } else if (format == "markdown") {
    print_markdown();
  } else {
    print();
  }
}

void Table::print() const {
  // A longer cell overflows its column, so that it does not push every other row apart.
  constexpr size_t kWidestColumn = 60;
  std::vector<size_t> widths(rows_.front().size());
  for (const Row& row : rows_) {
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] =
          std::max(widths[column], std::min(printable(row[column]).size(), kWidestColumn));
    }
  }
  for (const Row& row : rows_) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column) {
      line += fmt::format("{:<{}}  ", printable(row[column]), widths[column]);
    }
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

void Table::print_csv() const {
  for (const Row& row : rows_) {
    fmt::print("{}\n", fmt::join(row | std::views::transform(csv_cell), ","));
  }
}

void Table::print_markdown() const {
  for (const Row& row : rows_) {
    fmt::print("| {} |\n", fmt::join(row | std::views::transform(markdown_text), " | "));
    if (&row == &rows_.front()) {
      fmt::print("|{}|\n", fmt::join(Row(row.size(), "---"), "|"));
    }
  }
}

}  // namespace opdock::cli
