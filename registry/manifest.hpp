// What a plugin says of itself without being run. docs/plugins.md describes the format.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "registry/base_functions.hpp"
#include "registry/schema.hpp"

namespace opdock {

/// The operands that a kernel deals with itself. The core spares it the others.
struct Takes {
  bool strided = false;
  bool broadcast = false;
  bool empty = false;
  bool overlapping = false;
};

struct KernelEntry {
  std::vector<Document> ops;  // Names, each with its place.
  std::vector<std::string> platforms;
  DTypeSet dtypes;
  int priority = 0;
  Takes takes;
  std::bitset<kBaseFunctions.size()> functions;
  bool may_decline = false;
  bool prefers_channels_last = false;
  std::vector<Condition> limits;
  std::vector<Notice> warnings;
};

struct Manifest {
  struct Platform {
    std::string name;
    std::vector<std::string> variants;
  };

  struct Claims {
    std::string platform;
    int priority = 0;
  };

  static constexpr size_t kMaxBytes = 1 << 20;
  static constexpr int kMaxPriority = 1000;

  /// `file` names the text in errors.
  static Manifest parse(const std::string& yaml, const std::string& file);

  std::string name;
  std::string version;
  int64_t opset = 0;
  std::optional<Platform> provides;
  std::optional<Claims> claims;
  std::vector<KernelEntry> kernels;
  std::vector<Document> composites;
  std::vector<Document> specs;
};

/// A platform's name in lower case, with "gpu" as "cuda".
std::string platform_name(std::string_view given);

}  // namespace opdock
