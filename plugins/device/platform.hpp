// A whole platform on top of a backend: the state that a plugin keeps for each runtime.
#pragma once

#include <deque>
#include <unordered_map>

#include "opdock/plugin.hpp"
#include "plugins/device/allocator.hpp"
#include "plugins/device/disk_cache.hpp"
#include "plugins/device/faults.hpp"

namespace opdock::device {

class Platform {
 public:
  explicit Platform(std::unique_ptr<Backend> backend);

  static Platform& of(const CallBase& call) { return call.instance<Platform>(); }

  Backend& backend() { return *backend_; }
  Allocator& allocator(int device) { return allocators_[device]; }
  Faults& faults() { return faults_; }

  /// The compiled kernel that `name` stands for. `source` is called if it is not in memory yet.
  const Function& function(int device, const std::string& name,
                           const std::function<std::string()>& source);

 private:
  struct Compiled {
    std::mutex mutex;
    std::unique_ptr<Function> function;
  };

  std::unique_ptr<Backend> backend_;
  // For each device. They outlive the allocators, whose end waits for the kernels under way.
  std::vector<std::unordered_map<std::string, Compiled>> functions_;
  std::deque<Allocator> allocators_;
  Faults faults_;
  DiskCache disk_;
  std::mutex mutex_;
};

/// Makes the plugin's instance, and adds the platform with a kernel for each primitive.
void add_platform(Kernels& kernels, const char* name, int32_t dlpack_type,
                  std::unique_ptr<Backend> backend);

}  // namespace opdock::device
