#pragma once

#include <filesystem>
#include <string>

namespace opdock {

/// The manifest that a plugin holds as an ELF note, read without loading the file. It throws if the
/// file is not a whole plugin that this machine and this release can run.
std::string read_manifest_note(const std::filesystem::path& path);

}  // namespace opdock
