#include "core/runtime/plugin.hpp"

#include "loader/library.hpp"
#include "opdock/status.hpp"

namespace opdock::core {
namespace {

template <class Map>
const Map::mapped_type* find(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

void add_definition(std::map<std::string, od_composite>& definitions,
                    const od_composite& definition) {
  require(definition.op != nullptr && definition.define != nullptr,
          "a composite or a rule needs an op and a function");
  require(definitions.emplace(definition.op, definition).second, definition.op,
          " is defined twice");
}

}  // namespace

Plugin::Plugin(PluginFile file)
    : file_(std::move(file)), state_(file_.problem.empty() ? OD_PLUGIN_FOUND : OD_PLUGIN_SKIPPED) {}

Plugin::~Plugin() { set_instance(nullptr, nullptr); }

void Plugin::skip(const std::string& reason) {
  file_.problem = reason;
  state_.store(OD_PLUGIN_SKIPPED, std::memory_order_release);
}

bool Plugin::open() {
  std::call_once(opening_, [this] {
    if (state() == OD_PLUGIN_SKIPPED) {
      return;
    }
    try {
      require(!file_.is_bare(), "it is a manifest without a library");
      check(open_library(file_.path)(&api(), this));
      state_.store(OD_PLUGIN_OPEN, std::memory_order_release);
    } catch (const Error& error) {
      set_instance(nullptr, nullptr);
      skip(error.what());
    }
  });
  return state() == OD_PLUGIN_OPEN;
}

const od_kernel* Plugin::kernel(const std::string& op, const std::string& platform) const {
  const od_kernel* own = find(kernels_, {op, platform});
  return own != nullptr ? own : find(kernels_, {op, ""});
}

const od_composite* Plugin::composite(const std::string& op) const { return find(composites_, op); }

const od_rule* Plugin::rule(const std::string& op) const { return find(rules_, op); }

void Plugin::set_instance(void* instance, void (*close)(void*)) {
  if (close_ != nullptr) {
    close_(instance_);
  }
  instance_ = instance;
  close_ = close;
}

void Plugin::add_kernel(const od_kernel& kernel) {
  require(kernel.op != nullptr && kernel.run != nullptr, "a kernel needs an op and a run function");
  const std::string platform = kernel.platform != nullptr ? platform_name(kernel.platform) : "";
  require(kernels_.emplace(std::pair(kernel.op, platform), kernel).second,
          "there are two kernels for ", kernel.op);
}

void Plugin::add_composite(const od_composite& composite) {
  add_definition(composites_, composite);
}

void Plugin::add_rule(const od_rule& rule) { add_definition(rules_, rule); }

void Plugin::add_platform(od_platform platform) {
  const auto& declared = file_.manifest->provides;
  require(platform.name != nullptr && declared && declared->name == platform_name(platform.name),
          "a platform must be the one under \"provides\" in the manifest");
  require(platform.device_count != nullptr && platform.allocate != nullptr &&
              platform.deallocate != nullptr && platform.copy != nullptr,
          "a platform needs device_count, allocate, deallocate and copy");
  platform.name = declared->name.c_str();
  platform_ = platform;
}

void Plugin::add_compiler(const od_compiler& compiler) {
  require(file_.manifest->claims.has_value(), "a compiler needs \"claims\" in the manifest");
  require(compiler.claim != nullptr && compiler.compile != nullptr && compiler.run != nullptr,
          "a compiler needs claim, compile and run");
  compiler_ = compiler;
}

}  // namespace opdock::core
