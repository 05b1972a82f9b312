#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "loader/discovery.hpp"
#include "opdock/c/api.h"

struct od_registrar {};

namespace opdock::core {

/// A copy of a struct that starts with its size. What an older caller's lacks is zero.
template <class Struct>
Struct read_sized(const Struct* given) {
  require(given != nullptr && given->struct_size >= sizeof(uint32_t),
          "a struct is null, or its struct_size is not set");
  Struct copy{};
  std::memcpy(&copy, given, std::min<size_t>(given->struct_size, sizeof(Struct)));
  return copy;
}

/// One plugin as one runtime knows it: its manifest, and once it is open, what it registered.
class Plugin : public od_registrar {
 public:
  explicit Plugin(PluginFile file);
  ~Plugin();
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;

  static Plugin& of(od_registrar* registrar) { return *static_cast<Plugin*>(registrar); }

  const PluginFile& file() const { return file_; }
  od_plugin_state state() const { return state_.load(std::memory_order_acquire); }
  /// Empty unless it is skipped.
  std::string problem() const { return state() == OD_PLUGIN_SKIPPED ? file_.problem : ""; }
  void skip(const std::string& reason);

  /// Opens the library the first time. False if the plugin is skipped.
  bool open();

  // Once it is open. Each gives null if the plugin registered none.
  void* instance() const { return instance_; }
  const od_kernel* kernel(const std::string& op, const std::string& platform) const;
  const od_composite* composite(const std::string& op) const;
  const od_rule* rule(const std::string& op) const;
  const od_platform* platform() const { return platform_ ? &*platform_ : nullptr; }
  const od_compiler* compiler() const { return compiler_ ? &*compiler_ : nullptr; }

  // For its entry point.
  void set_instance(void* instance, void (*close)(void*));
  void add_kernel(const od_kernel& kernel);
  void add_composite(const od_composite& composite);
  void add_rule(const od_rule& rule);
  void add_platform(od_platform platform);
  void add_compiler(const od_compiler& compiler);

 private:
  PluginFile file_;
  std::once_flag opening_;
  std::atomic<od_plugin_state> state_;
  void* instance_ = nullptr;
  void (*close_)(void*) = nullptr;
  std::map<std::pair<std::string, std::string>, od_kernel> kernels_;  // By op and platform.
  std::map<std::string, od_composite> composites_;
  std::map<std::string, od_rule> rules_;
  std::optional<od_platform> platform_;
  std::optional<od_compiler> compiler_;
};

}  // namespace opdock::core
