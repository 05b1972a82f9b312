// A file holds a checksum of the rest, the whole key, and the binary.
#include "plugins/device/disk_cache.hpp"

#include <cstdlib>
#include <fstream>
#include <map>
#include <random>

#include "opdock/error.hpp"

namespace opdock::device {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kMaxCacheBytes = uintmax_t{512} << 20;
constexpr std::string_view kExtension = ".kernel";

std::string digest(std::string_view bytes) {
  return text(std::hex, std::hash<std::string_view>()(bytes));
}

fs::path cache_folder() {
  if (const char* given = std::getenv("OPDOCK_CACHE_DIR")) {
    return given;
  }
  if (const char* caches = std::getenv("XDG_CACHE_HOME"); caches != nullptr && *caches == '/') {
    return fs::path(caches) / "opdock";
  }
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? fs::path(home) / ".cache/opdock" : fs::path();
}

}  // namespace

DiskCache::DiskCache() : folder_(cache_folder()) {}

fs::path DiskCache::path_for(const std::string& key) const {
  return folder_ / text(digest(key), kExtension);
}

std::optional<std::string> DiskCache::find(const std::string& key) const {
  if (folder_.empty()) {
    return std::nullopt;
  }
  std::ifstream file(path_for(key), std::ios::binary);
  std::string checksum;
  std::getline(file, checksum);
  const std::string rest = text(file.rdbuf());
  if (checksum != digest(rest) || !rest.starts_with(key + '\0')) {
    return std::nullopt;
  }
  return rest.substr(key.size() + 1);
}

void DiskCache::store(const std::string& key, const std::string& binary) {
  if (folder_.empty()) {
    return;
  }
  std::error_code error;
  if (fs::create_directories(folder_, error)) {
    fs::permissions(folder_, fs::perms::owner_all, error);
  }
  std::call_once(trimming_, [this] { remove_oldest(); });
  const std::string rest = key + '\0' + binary;
  const fs::path draft = folder_ / text("draft", std::random_device()(), kExtension);
  std::ofstream(draft, std::ios::binary) << digest(rest) << '\n' << rest;
  fs::rename(draft, path_for(key), error);
}

void DiskCache::remove_oldest() const {
  std::error_code error;
  std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> newest_first;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    if (entry.path().extension() == kExtension) {
      newest_first.emplace(entry.last_write_time(error), entry);
    }
  }
  uintmax_t total = 0;
  for (const auto& [time, entry] : newest_first) {
    const uintmax_t bytes = entry.file_size(error);
    total += error ? 0 : bytes;
    if (total > kMaxCacheBytes) {
      fs::remove(entry, error);
    }
  }
}

}  // namespace opdock::device
