#pragma once

#include <filesystem>

#include "opdock/c/plugin.h"

namespace opdock {

using EntryPoint = decltype(&od_plugin_open);

/// Loads a plugin for the rest of the process, and gives its entry point. It throws if it cannot.
EntryPoint open_library(const std::filesystem::path& path);

/// The file that the core was loaded from.
std::filesystem::path core_location();

}  // namespace opdock
