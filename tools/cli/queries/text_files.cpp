#include "tools/cli/queries/text_files.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <locale>
#include <memory>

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
  std::erase_if(words, [](std::string_view word) { return word == "-" || word == "*"; });
  return words;
}

bool is_heading(std::string_view word) {
  constexpr auto kHeadings = std::to_array({"op", "ops", "name", "names", "operator", "operators"});
  return std::ranges::count(kHeadings, folded(std::string(word.substr(0, word.find(':'))))) > 0;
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
  for (size_t number = 1; !list.empty(); ++number) {
    const std::string_view line = list.substr(0, list.find_first_of("\r\n"));
    list.remove_prefix(line.size());
    list.remove_prefix(std::min<size_t>(list.starts_with("\r\n") ? 2 : 1, list.size()));
    for (const std::string_view word : words_of(line.substr(0, line.find('#')))) {
      require(is_name(word), source, ":", number, ": \"", word.substr(0, 80),
              "\" is not an op's name; a list has only names, and comments after #");
      if (!names.empty() || !is_heading(word)) {
        names.emplace_back(word);
      }
    }
  }
  require(!names.empty(), source, " names no op");
  return names;
}

}  // namespace opdock::cli
