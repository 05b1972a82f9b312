#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "core/runtime/device.hpp"
#include "core/runtime/log.hpp"
#include "core/runtime/plugin.hpp"
#include "core/runtime/thread_pool.hpp"
#include "registry/kernel_table.hpp"

struct od_runtime {};

namespace opdock::core {

class PlanCaches;

/// A set of plugins, with the devices, threads and caches that go with them.
class Runtime : public od_runtime {
 public:
  explicit Runtime(const od_runtime_options& options);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  static Runtime& of(const od_context& context) { return *static_cast<Runtime*>(context.runtime); }
  /// The one that is used when none is given. It is never destroyed.
  static Runtime& standard();
  bool is_standard() const { return is_standard_; }

  const KernelTable& table() const { return table_; }
  std::deque<Plugin>& plugins() { return plugins_; }
  Plugin& plugin(const Candidate& candidate) { return plugins_[candidate.plugin]; }

  Device& cpu() { return cpu_; }
  /// As in "cpu", "cuda" or "cuda:1". It opens the plugin that provides the platform.
  Device& device(std::string_view name);
  /// Those that the platform's provider declares.
  std::vector<std::string_view> variants(std::string_view platform) const;
  /// Whether a device of the platform has been opened.
  bool has_device(std::string_view platform);
  Device& dlpack_device(int type, int index);

  Log& log() { return log_; }
  od_fallback fallback() const { return fallback_; }

  ThreadPool& threads() { return threads_; }
  int thread_count() const { return thread_count_.load(std::memory_order_relaxed); }
  void set_thread_count(int count);

  void set_seed(uint64_t seed);
  od_random reserve_random(uint64_t count);

  /// No two runtimes of a process have the same.
  uint64_t id() const { return id_; }
  const std::shared_ptr<PlanCaches>& plan_caches() const { return plan_caches_; }

  std::atomic<uint64_t> plans_made = 0;
  std::atomic<uint64_t> constants_packed = 0;

 private:
  void load_plugins(const od_runtime_options& options);
  Plugin& open_provider(std::string_view platform);

  // In the order that each needs the last: plans hold kernels' states and devices' memory.
  uint64_t id_;
  bool is_standard_ = false;
  Log log_;
  od_fallback fallback_;
  ThreadPool threads_;
  bool threads_are_external_;
  std::atomic<int> thread_count_ = 1;
  std::deque<Plugin> plugins_;
  KernelTable table_;
  Device cpu_;
  std::mutex mutex_;  // For the next two.
  std::deque<Device> devices_;
  od_random random_;
  std::shared_ptr<PlanCaches> plan_caches_;
};

}  // namespace opdock::core
