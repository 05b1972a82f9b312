// `opdock plugin new`: the manual's example plugin, under another name.
#include "tools/cli/plugin_new.hpp"

#include <fmt/format.h>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "loader/library.hpp"
#include "opdock/context.hpp"
#include "opdock/query.hpp"
#include "plugin_template.hpp"
#include "tools/cli/table.hpp"
#include "tools/conformance/shell.hpp"

namespace opdock::cli {
namespace {

namespace fs = std::filesystem;
using conformance::quoted_for_shell;

constexpr std::string_view kExampleName = "tiny";

std::string replaced(std::string_view source, std::string_view word, std::string_view replacement) {
  std::string result;
  for (size_t place = 0; (place = source.find(word)) != std::string_view::npos;) {
    result.append(source.substr(0, place)).append(replacement);
    source.remove_prefix(place + word.size());
  }
  return result.append(source);
}

bool is_plain(char letter) {
  return std::isalnum(letter, std::locale::classic()) || letter == '_' || letter == '-';
}

/// "Chip (copy)" gives "Chip_copy". A name without one plain letter stays, to be refused.
std::string name_after(const fs::path& folder) {
  const std::string whole =
      (fs::absolute(folder) / "").lexically_normal().parent_path().filename().string();
  std::string name;
  bool is_word_start = false;
  for (const char letter : whole) {
    if (is_plain(letter)) {
      name.append(is_word_start ? "_" : "") += letter;
    }
    is_word_start = !is_plain(letter) && !name.empty();
  }
  return name.empty() ? whole : name;
}

std::string name_for(const PluginNewOptions& options) {
  std::string name = options.name.empty() ? name_after(options.folder) : options.name;
  require(!name.empty() && name.front() != '-' && std::ranges::all_of(name, is_plain) &&
              folded(name) != "null",
          "\"", name, "\" cannot name a plugin: give --name of letters, digits, \"_\" and \"-\"");
  // Of two plugins with one name only the first is used, so a second `cpu` would take its place.
  const auto require_other = [&](const od_plugin_info& plugin) {
    require(plugin.name != name, "there is already a plugin called ", name, ", at ", plugin.path,
            ": give another --name");
  };
  query::visit<od_plugin_info>(require_other, api().visit_plugins, Context::current().get(),
                               /*open=*/0);
  return name;
}

std::string quoted_for_cmake(std::string word) {
  for (const std::string_view special : {"\\", "\"", "$"}) {
    word = replaced(word, special, text('\\', special));
  }
  return text('"', word, '"');
}

void write_file(const fs::path& path, std::string_view contents) {
  std::ofstream file(path);
  file << contents;
  file.close();
  require(file.good(), "cannot write ", path.string(), ": ", std::strerror(errno));
}

void print_next_steps(const fs::path& folder, const std::string& name) {
  const std::string build = quoted_for_shell(folder / "build");
  const std::string library = quoted_for_shell(folder / "build" / (name + ".so"));
  fmt::print("Wrote the plugin {}. To build it, check it and see it chosen:\n\n", name);
  for (const std::string& command :
       {text("cmake -S ", quoted_for_shell(folder), " -B ", build), "cmake --build " + build,
        "opdock plugin check " + library + " --time",
        "OPDOCK_PLUGIN_PATH=" + library + " opdock explain relu"}) {
    fmt::print("  {}\n", printable(command));
  }
}

}  // namespace

void new_plugin(const PluginNewOptions& options) {
  require(!options.folder.empty(), "the folder's name is empty");
  require(options.folder.find(':') == std::string::npos, "the folder ", options.folder,
          " has a \":\", which separates the entries of OPDOCK_PLUGIN_PATH: choose another");
  const fs::path folder = options.folder;
  const std::string name = name_for(options);
  const auto path_of = [&](std::string_view file) {
    return folder / replaced(file, kExampleName, name);
  };
  std::error_code error;
  fs::create_directories(folder, error);
  require(!error, "cannot create the folder ", folder.string(), ": ", error.message());
  for (const auto& [file, contents] : kPluginTemplate) {
    require(!fs::exists(fs::symlink_status(path_of(file))), path_of(file).string(),
            " exists already, so nothing was written");
  }
  // CMAKE_PREFIX_PATH still comes first, so the project builds on other machines too.
  const fs::path prefix = core_location().parent_path().parent_path();
  const std::string search = "opdock REQUIRED HINTS " + quoted_for_cmake(prefix.string());
  for (const auto& [file, contents] : kPluginTemplate) {
    write_file(path_of(file),
               replaced(replaced(contents, kExampleName, name), "opdock REQUIRED", search));
  }
  print_next_steps(folder, name);
}

}  // namespace opdock::cli
