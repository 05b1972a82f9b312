#pragma once

#include <string>

namespace opdock::cli {

struct PluginNewOptions {
  std::string folder;
  std::string name;  // By default the folder's.
};

/// Writes a project, and overwrites no file.
void new_plugin(const PluginNewOptions& options);

}  // namespace opdock::cli
