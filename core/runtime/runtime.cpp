#include "core/runtime/runtime.hpp"

#include <dlpack/dlpack.h>

#include <charconv>
#include <cstdlib>
#include <random>

#include "core/dispatch/plan_cache.hpp"
#include "opdock/status.hpp"

namespace opdock::core {
namespace {

std::atomic<uint64_t> next_runtime_id = 1;

std::vector<std::string> strings_of(const char* const* list) {
  std::vector<std::string> strings;
  for (; list != nullptr && *list != nullptr; ++list) {
    strings.emplace_back(*list);
  }
  return strings;
}

od_fallback resolve_fallback(od_fallback given) {
  require(given >= OD_FALLBACK_DEFAULT && given <= OD_FALLBACK_SILENT,
          "there is no fallback mode number ", static_cast<int>(given));
  if (given != OD_FALLBACK_DEFAULT) {
    return given;
  }
  const char* variable = std::getenv("OPDOCK_FALLBACK");
  const std::string mode = lower_case(variable != nullptr ? variable : "");
  if (mode.empty() || mode == "warn") {
    return OD_FALLBACK_WARN;
  }
  require(mode == "error" || mode == "silent",
          "OPDOCK_FALLBACK must be warn, error or silent, not \"", mode, "\"");
  return mode == "error" ? OD_FALLBACK_ERROR : OD_FALLBACK_SILENT;
}

int parse_device_index(std::string_view name) {
  const size_t colon = name.find(':');
  if (colon == std::string_view::npos) {
    return 0;
  }
  int index = 0;
  const auto [end, error] = std::from_chars(name.begin() + colon + 1, name.end(), index);
  require(error == std::errc() && end == name.end() && index >= 0, "\"", name,
          "\" is not a device: write a platform, or one and a number as in cuda:1");
  return index;
}

}  // namespace

Runtime::Runtime(const od_runtime_options& options)
    : id_(next_runtime_id++),
      log_(options.logger),
      fallback_(resolve_fallback(options.fallback)),
      threads_(options.threads),
      threads_are_external_(options.threads.run != nullptr),
      cpu_(*this, options.allocator),
      random_{std::random_device()(), 0},
      plan_caches_(std::make_shared<PlanCaches>()) {
  if (threads_are_external_) {
    require(options.threads.count >= 1, "the given threads need a count");
    thread_count_ = options.threads.count;
  } else {
    set_thread_count(options.thread_count != 0 ? options.thread_count
                                               : ThreadPool::default_thread_count());
  }
  load_plugins(options);
}

Runtime::~Runtime() { plan_caches_->clear(); }

Runtime& Runtime::standard() {
  static Runtime* const kRuntime = [] {
    auto* runtime = new Runtime(od_runtime_options{});
    runtime->is_standard_ = true;
    return runtime;
  }();
  return *kRuntime;
}

void Runtime::load_plugins(const od_runtime_options& options) {
  const std::vector<std::string> given = strings_of(options.plugin_paths);
  const std::vector<std::string> disabled = strings_of(options.disabled_plugins);
  const std::vector<std::string> preferred = strings_of(options.preferred_plugins);
  std::vector<std::filesystem::path> paths(given.begin(), given.end());
  if (options.only_given_paths == 0) {
    std::ranges::copy(default_plugin_paths(), std::back_inserter(paths));
  }
  for (PluginFile& file : find_plugins(paths)) {
    Plugin& plugin = plugins_.emplace_back(std::move(file));
    if (plugin.state() == OD_PLUGIN_SKIPPED) {
      continue;
    }
    const Manifest& manifest = *plugin.file().manifest;
    const auto places_from_last =
        static_cast<int>(preferred.end() - std::ranges::find(preferred, manifest.name));
    try {
      require(std::ranges::count(disabled, manifest.name) == 0, "it is disabled");
      table_.add(manifest, plugins_.size() - 1, places_from_last * (Manifest::kMaxPriority + 1));
    } catch (const Error& error) {
      plugin.skip(error.what());
    }
  }
}

Plugin& Runtime::open_provider(std::string_view platform) {
  std::string reason = "no plugin provides it";
  for (Plugin& plugin : plugins_) {
    const auto& manifest = plugin.file().manifest;
    if (manifest && manifest->provides && manifest->provides->name == platform) {
      if (plugin.open() && plugin.platform() != nullptr) {
        return plugin;
      }
      reason = text("plugin ", manifest->name, ": ",
                    plugin.problem().empty() ? "it registered no platform" : plugin.problem());
    }
  }
  fail(OD_NOT_FOUND, "platform ", platform, " is not available: ", reason);
}

Device& Runtime::device(std::string_view name) {
  const std::string_view platform = table_.find_platform(name.substr(0, name.find(':')));
  const int index = parse_device_index(name);
  int32_t count = 1;
  if (platform == "cpu" && index == 0) {
    return cpu_;
  }
  if (platform != "cpu") {
    Plugin& provider = open_provider(platform);
    const std::scoped_lock lock(mutex_);
    const auto known = std::ranges::find_if(devices_, [&](const Device& each) {
      return each.platform() == platform && each.index() == index;
    });
    if (known != devices_.end()) {
      return *known;
    }
    check(provider.platform()->device_count(provider.instance(), &count));
    if (index < count) {
      return devices_.emplace_back(*this, *provider.platform(), provider.instance(), index);
    }
  }
  fail(OD_NOT_FOUND, "there is no device ", platform, ":", index, ": the platform has ", count);
}

std::vector<std::string_view> Runtime::variants(std::string_view platform) const {
  for (const Plugin& plugin : plugins_) {
    const auto& manifest = plugin.file().manifest;
    if (manifest && manifest->provides && manifest->provides->name == platform) {
      return {manifest->provides->variants.begin(), manifest->provides->variants.end()};
    }
  }
  return {};
}

bool Runtime::has_device(std::string_view platform) {
  const std::scoped_lock lock(mutex_);
  return platform == "cpu" || std::ranges::count(devices_, platform, &Device::platform) > 0;
}

Device& Runtime::dlpack_device(int type, int index) {
  if (type == kDLCPU || type == kDLCUDAHost || type == kDLROCMHost) {
    return cpu_;
  }
  for (Plugin& plugin : plugins_) {
    const auto& manifest = plugin.file().manifest;
    if (manifest && manifest->provides && plugin.open() && plugin.platform() != nullptr &&
        plugin.platform()->dlpack_type == type) {
      return device(text(manifest->provides->name, ":", index));
    }
  }
  fail(OD_NOT_FOUND, "no platform here has memory of DLPack device type ", type);
}

void Runtime::set_thread_count(int count) {
  require(!threads_are_external_, "the runtime uses its embedder's threads, whose count is fixed");
  require(count >= 1 && count <= ThreadPool::kMaxThreads, "the thread count must be from 1 to ",
          ThreadPool::kMaxThreads, ", not ", count);
  thread_count_ = count;
}

void Runtime::set_seed(uint64_t seed) {
  const std::scoped_lock lock(mutex_);
  random_ = {seed, 0};
}

od_random Runtime::reserve_random(uint64_t count) {
  const std::scoped_lock lock(mutex_);
  return {random_.seed, std::exchange(random_.offset, random_.offset + count)};
}

}  // namespace opdock::core
