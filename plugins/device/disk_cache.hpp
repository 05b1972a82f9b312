#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

namespace opdock::device {

/// Compiled kernels, shared among processes. It only saves time: a file that is missing, damaged or
/// cannot be written is no error.
class DiskCache {
 public:
  /// In OPDOCK_CACHE_DIR, or else the user's cache folder.
  DiskCache();

  std::optional<std::string> find(const std::string& key) const;
  void store(const std::string& key, const std::string& binary);

 private:
  std::filesystem::path path_for(const std::string& key) const;
  void remove_oldest() const;

  std::filesystem::path folder_;  // Empty if there is none.
  std::once_flag trimming_;
};

}  // namespace opdock::device
