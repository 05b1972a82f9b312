#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>

namespace opdock::test {

/// While it lives, the working directory is a new folder, which is then removed.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::filesystem::create_directory(path_);
    std::filesystem::current_path(path_);
  }

  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::current_path(previous_, ignored);
    std::filesystem::remove_all(path_, ignored);
  }

  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  bool is_empty() const { return std::filesystem::is_empty(path_); }

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("opdock scratch " + std::to_string(getpid()));
};

}  // namespace opdock::test
