#include "loader/discovery.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "loader/library.hpp"
#include "loader/manifest_note.hpp"

namespace opdock {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_at(const fs::path& path) {
  std::error_code error;
  fs::directory_iterator entry(path, error);
  if (error) {
    return {path};
  }
  std::vector<fs::path> files;
  for (; entry != fs::directory_iterator(); entry.increment(error)) {
    if (entry->path().extension() == ".so") {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

std::string read_bare_manifest(const fs::path& path) {
  std::error_code error;
  const uintmax_t bytes = fs::file_size(path, error);
  require(!error, "cannot read it: ", error.message());
  // One byte past the limit is enough for the parser to refuse it.
  std::string yaml(std::min<uintmax_t>(bytes, Manifest::kMaxBytes + 1), '\0');
  require(std::ifstream(path).read(yaml.data(), std::ssize(yaml)).good(), "cannot read it");
  return yaml;
}

PluginFile read_plugin(const fs::path& path) {
  PluginFile file{path};
  try {
    file.manifest = file.is_bare()
                        ? Manifest::parse(read_bare_manifest(path), path.filename().string())
                        : Manifest::parse(read_manifest_note(path),
                                          path.filename().replace_extension(".yaml").string());
  } catch (const Error& error) {
    file.problem = error.what();
  }
  return file;
}

}  // namespace

bool PluginFile::is_bare() const {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

std::vector<fs::path> default_plugin_paths() {
  std::vector<fs::path> paths;
  const char* variable = secure_getenv("OPDOCK_PLUGIN_PATH");
  std::istringstream entries(variable == nullptr ? "" : variable);
  for (std::string entry; std::getline(entries, entry, ':');) {
    // In PATH an empty entry means the working directory, which is never searched here.
    if (!entry.empty()) {
      paths.emplace_back(entry);
    }
  }
  paths.push_back(core_location().parent_path() / "opdock" / "plugins");
  return paths;
}

std::vector<PluginFile> find_plugins(const std::vector<fs::path>& paths) {
  std::vector<PluginFile> plugins;
  std::set<fs::path> seen;
  std::map<std::string, fs::path> by_name;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    // Absolute, since the program may change directory before the library is opened.
    for (const fs::path& file : files_at(fs::absolute(path, ignored).lexically_normal())) {
      const fs::path real = fs::canonical(file, ignored);
      if (!seen.insert(real.empty() ? file : real).second) {
        continue;
      }
      PluginFile& plugin = plugins.emplace_back(read_plugin(file));
      if (plugin.manifest && !by_name.try_emplace(plugin.manifest->name, file).second) {
        plugin.problem =
            text("a plugin of this name comes first: ", by_name[plugin.manifest->name].string());
      }
    }
  }
  return plugins;
}

}  // namespace opdock
