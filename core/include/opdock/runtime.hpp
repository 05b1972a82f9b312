#pragma once

#include <memory>
#include <string>
#include <vector>

#include "opdock/context.hpp"

namespace opdock {

/// See `od_runtime_options`.
struct RuntimeOptions {
  int thread_count = 0;
  od_fallback fallback = OD_FALLBACK_DEFAULT;
  bool only_given_paths = false;
  std::vector<std::string> plugin_paths{};
  std::vector<std::string> disabled_plugins{};
  std::vector<std::string> preferred_plugins{};
  od_allocator allocator{};
  od_threads threads{};
  od_logger logger{};
};

/// A set of plugins with its own threads and caches. It must outlive its tensors, graphs and
/// models.
class Runtime {
 public:
  explicit Runtime(const RuntimeOptions& options = {}) {
    const auto paths = pointers(options.plugin_paths);
    const auto disabled = pointers(options.disabled_plugins);
    const auto preferred = pointers(options.preferred_plugins);
    const od_runtime_options raw{.struct_size = sizeof(raw),
                                 .thread_count = options.thread_count,
                                 .fallback = options.fallback,
                                 .only_given_paths = options.only_given_paths ? 1 : 0,
                                 .plugin_paths = paths.data(),
                                 .disabled_plugins = disabled.data(),
                                 .preferred_plugins = preferred.data(),
                                 .allocator = options.allocator,
                                 .threads = options.threads,
                                 .logger = options.logger};
    const od_context* context = nullptr;
    check(api().runtime_new(&raw, &context));
    context_.reset(context);
  }

  /// The context of its CPU.
  Context context() const { return context_.get(); }

 private:
  struct Release {
    void operator()(const od_context* context) const { api().runtime_release(context->runtime); }
  };

  static std::vector<const char*> pointers(const std::vector<std::string>& strings) {
    std::vector<const char*> list(strings.size() + 1, nullptr);
    for (size_t index = 0; index < strings.size(); ++index) {
      list[index] = strings[index].c_str();
    }
    return list;
  }

  std::unique_ptr<const od_context, Release> context_;
};

}  // namespace opdock
