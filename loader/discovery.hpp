// Finding plugin files, and reading what they offer without running them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "registry/manifest.hpp"

namespace opdock {

struct PluginFile {
  std::filesystem::path path;
  std::optional<Manifest> manifest{};
  std::string problem{};  // Why it cannot be used. Empty if it can.

  /// A manifest without a library, which serves the support queries and runs nothing.
  bool is_bare() const;
};

/// The entries of OPDOCK_PLUGIN_PATH, then the folder beside the core.
std::vector<std::filesystem::path> default_plugin_paths();

/// The plugins at `paths`, in that order. A path is a file, or a folder whose .so files are taken
/// in order of name. Of two plugins with one name, the later has a problem.
std::vector<PluginFile> find_plugins(const std::vector<std::filesystem::path>& paths);

}  // namespace opdock
