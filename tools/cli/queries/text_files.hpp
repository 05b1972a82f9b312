#pragma once

#include <string>
#include <vector>

namespace opdock::cli {

/// A UTF-8 file of at most 64 MiB, without its byte order mark. "-" is standard input.
std::string read_text(const std::string& path);

/// The names in a list of ops, as people write one: separated by lines, spaces, commas or
/// semicolons, with or without quotes, brackets, bullets, and `#` comments. Of a table, the column
/// that has a heading such as "op" or "name".
std::vector<std::string> parse_op_list(std::string_view list, const std::string& source);

}  // namespace opdock::cli
