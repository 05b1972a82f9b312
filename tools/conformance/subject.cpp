#include "tools/conformance/subject.hpp"

#include <map>

#include "loader/discovery.hpp"
#include "opdock/query.hpp"
#include "opdock/runtime.hpp"
#include "registry/suggestion.hpp"

namespace opdock::conformance {
namespace {

using Paths = std::map<std::string, std::string, std::less<>>;

Paths plugins_on_search_path() {
  const Runtime runtime({.thread_count = 1});
  Paths paths;
  const auto note = [&](const od_plugin_info& plugin) { paths.emplace(plugin.name, plugin.path); };
  query::visit<od_plugin_info>(note, api().visit_plugins, runtime.context().get(), /*open=*/0);
  return paths;
}

std::string path_of(const std::string& name, const Paths& paths) {
  const auto found = paths.find(name);
  if (found == paths.end()) {
    const auto keys = std::views::keys(paths);
    const std::vector<std::string_view> names(keys.begin(), keys.end());
    fail(OD_NOT_FOUND, "there is no file or plugin called \"", name, "\"", suggestion(name, names));
  }
  return found->second;
}

template <class T>
bool is_selected(const std::vector<T>& selection, const T& item) {
  return selection.empty() || std::ranges::count(selection, item) > 0;
}

/// An entry may list several ops with more dtypes than some of them take.
std::vector<DType> dtypes_of(const KernelEntry& entry, const Schema& op) {
  std::vector<DType> dtypes = entry.dtypes.members();
  std::erase_if(dtypes, [&](DType dtype) { return !op.dtypes.contains(dtype); });
  std::ranges::stable_partition(dtypes, [](DType dtype) { return dtype == float32; });
  return dtypes;
}

/// These write files, print or wait for other processes, so no call that is made here judges them.
bool acts_outside(const Schema& op) { return std::string_view(op.family).starts_with("system/"); }

}  // namespace

Subject::Subject(const std::string& plugin) {
  const Paths paths = plugins_on_search_path();
  const bool is_path = plugin.ends_with(".so") || plugin.find('/') != std::string::npos ||
                       (!paths.contains(plugin) && std::filesystem::exists(plugin));
  path_ = is_path ? plugin : path_of(plugin, paths);
  require(!std::filesystem::is_directory(path_), path_,
          " is a folder: name one built plugin, a .so file");
  PluginFile file = std::move(find_plugins({path_}).at(0));
  require(file.manifest.has_value(), path_, ": ", file.problem);
  manifest_ = std::move(*file.manifest);
  table_.add(manifest_, 0, 0);
  reference_paths_ = {path_of("cpu", paths), path_of("composite", paths)};
  if (paths.contains("lapack")) {
    reference_paths_.push_back(path_of("lapack", paths));
  }
}

std::vector<Declared> Subject::kernels(const Options& options) const {
  std::vector<const Schema*> ops;
  std::ranges::transform(options.ops, std::back_inserter(ops), [&](const std::string& name) {
    return table_.catalog().get(name).meaning;
  });
  std::vector<DType> dtypes;
  std::ranges::transform(options.dtypes, std::back_inserter(dtypes), parse_dtype);
  const std::string wanted = platform_name(options.device.substr(0, options.device.find(':')));

  std::vector<Declared> found;
  const auto add = [&](const KernelEntry& entry, const Schema& op, const std::string& platform) {
    const std::vector<DType> declared = dtypes_of(entry, op);
    for (const DType dtype : declared) {
      if (!acts_outside(op) && is_selected(ops, &op) && is_selected(dtypes, dtype) &&
          (wanted.empty() || wanted == platform)) {
        found.push_back({&entry, &op, dtype, platform, dtype == declared.front()});
      }
    }
  };
  for (const KernelEntry& entry : manifest_.kernels) {
    for (const Document& name : entry.ops) {
      // A plugin with a newer opset may name ops that this release lacks.
      if (const auto index = table_.catalog().index_of(name.scalar)) {
        for (const std::string& platform : entry.platforms) {
          add(entry, table_.catalog().at(*index), platform);
        }
      }
    }
  }
  require(!found.empty(), "plugin ", manifest_.name, " declares no kernel",
          ops.empty() && dtypes.empty() && wanted.empty() ? " that can be checked"
                                                          : " that the options select");
  return found;
}

}  // namespace opdock::conformance
