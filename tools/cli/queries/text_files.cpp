#include "tools/cli/queries/text_files.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <locale>
#include <memory>
#include <optional>

#include "opdock/error.hpp"
#include "tools/cli/table.hpp"

namespace opdock::cli {
namespace {

constexpr size_t kMostBytes = size_t{64} << 20;

bool is_name(std::string_view word) {
  const auto is_allowed = [](char letter) {
    return std::isalnum(letter, std::locale::classic()) || letter == '_' || letter == '.' ||
           letter == ':';
  };
  return std::ranges::all_of(word, is_allowed) && !std::isdigit(word[0], std::locale::classic());
}

std::vector<std::string_view> words_of(std::string_view line) {
  constexpr std::string_view kSeparators = " \t,;|\"'`[]()";
  std::vector<std::string_view> words;
  for (size_t start = line.find_first_not_of(kSeparators); start != std::string_view::npos;) {
    const size_t end = line.find_first_of(kSeparators, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(kSeparators, end);
  }
  // Bullets, and the rule under a Markdown table's heading.
  std::erase_if(words, [](std::string_view word) {
    return word.find_first_not_of("-*:") == std::string_view::npos;
  });
  return words;
}

/// The cells of a line of a table.
std::vector<std::string_view> cells_of(std::string_view line) {
  std::vector<std::string_view> cells;
  bool is_quoted = false;
  size_t start = 0;
  for (size_t index = 0; index <= line.size(); ++index) {
    is_quoted = is_quoted != line.substr(index).starts_with('"');
    if (index == line.size() || (!is_quoted && std::strchr(",;\t|", line[index]) != nullptr)) {
      cells.push_back(line.substr(start, index - start));
      start = index + 1;
    }
  }
  return cells;
}

/// As in "op", "Operator name" or YAML's "ops:".
bool is_heading(std::string_view cell) {
  constexpr auto kHeadings = std::to_array(
      {"api", "name", "names", "op", "op_name", "operator", "operators", "ops", "ops:"});
  const std::vector<std::string_view> words = words_of(cell);
  return !words.empty() && std::ranges::all_of(words, [&](std::string_view word) {
    return std::ranges::count(kHeadings, folded(std::string(word))) > 0;
  });
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(std::min<size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
  return line.starts_with("```") || line.starts_with("sep=") ? std::string_view() : line;
}

}  // namespace

std::string read_text(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      std::fopen(path == "-" ? "/dev/stdin" : path.c_str(), "rb"), std::fclose);
  require(file != nullptr, "cannot read ", path, ": ", std::strerror(errno));
  std::string content;
  std::array<char, 1 << 16> block{};
  while (std::feof(file.get()) == 0) {
    content.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    require(std::ferror(file.get()) == 0, "cannot read ", path, ": ", std::strerror(errno));
    require(content.size() <= kMostBytes, path, " is over 64 MiB");
  }
  require(content.find('\0') == std::string::npos, path,
          " is not UTF-8 text: save it as that, or end a model's name in .onnx");
  return content.starts_with("\xEF\xBB\xBF") ? content.substr(3) : content;
}

std::vector<std::string> parse_op_list(std::string_view list, const std::string& source) {
  std::vector<std::string> names;
  std::optional<size_t> column;  // Under a heading that has others beside it.
  for (size_t number = 1; !list.empty(); ++number) {
    std::string_view line = take_line(list);
    const std::vector<std::string_view> cells = cells_of(line);
    if (column && !line.starts_with('#')) {
      line = *column < cells.size() ? cells[*column] : "";
    } else if (const auto heading = std::ranges::find_if(cells, is_heading);
               heading != cells.end() &&
               line.find('#') > static_cast<size_t>(heading->data() - line.data())) {
      require(names.empty(), source, ":", number,
              ": there is text above this heading; start those lines with #");
      column = cells.size() > 1 ? std::optional(heading - cells.begin()) : std::nullopt;
      continue;
    }
    for (const std::string_view word : words_of(line.substr(0, line.find('#')))) {
      require(
          is_name(word), source, ":", number, ": \"", word.substr(0, 80),
          "\" is not an op's name; comments start with #, and a table needs the heading \"op\"");
      names.emplace_back(word);
    }
  }
  require(!names.empty(), source, " names no op");
  return names;
}

}  // namespace opdock::cli
