// How each node of a model would run: the core's check of its graph, and the importer's refusals.
#include "core/onnx/importer.hpp"
#include "core/onnx/mapped_file.hpp"
#include "opdock/onnx.h"
#include "opdock/query.hpp"

namespace opdock::onnx {
namespace {

using NodeCallback = void (*)(void*, const od_node_support*);

void check_model(Context context, std::string_view bytes, const std::filesystem::path& path,
                 const char* platform, NodeCallback visit, void* user) {
  require(platform != nullptr && visit != nullptr, "the platform or the visitor is null");
  const Graph graph(context);
  std::vector<Part> parts;
  import_model(graph.root(), bytes, path, &parts);

  // The core tells of the nodes that it keeps, in order. Those between are refused or need no work.
  size_t next = 0;
  const auto report_up_to = [&](size_t end) {
    for (; next < end; ++next) {
      const Part& part = parts[next];
      od_support support{};
      support.struct_size = sizeof(support);
      support.how = part.refusal.empty() ? OD_HOW_NATIVE : OD_HOW_NONE;
      support.platform = platform;
      const od_node_support node{
          sizeof(node), part.name.c_str(), part.type.c_str(),
          part.refusal.empty() ? "it leaves nothing to run" : part.refusal.c_str(), &support};
      visit(user, &node);
    }
  };
  // A node without a number copies an output. Beside a refusal, that may be only a stand-in.
  const bool is_whole = std::ranges::all_of(parts, &std::string::empty, &Part::refusal);
  const auto report = [&](od_node_support node) {
    const size_t position = std::strtoul(node.name, nullptr, 10);
    if (std::to_string(position) == node.name && parts.at(position).refusal.empty()) {
      report_up_to(position);
      node.name = parts[position].name.c_str();
      node.type = parts[next++].type.c_str();
      visit(user, &node);
    } else if (is_whole) {
      report_up_to(parts.size());
      visit(user, &node);
    }
  };
  query::visit<od_node_support>(report, api().check_graph, context.get(), graph.get(), platform);
  report_up_to(parts.size());
}

}  // namespace
}  // namespace opdock::onnx

od_status od_onnx_check_file(const od_context* context, const char* path, const char* platform,
                             opdock::onnx::NodeCallback visit, void* user) {
  return opdock::guarded([&] {
    opdock::require(path != nullptr, "the path is null");
    opdock::onnx::check_model(context, opdock::onnx::map_file(path).view, path, platform, visit,
                              user);
  });
}

od_status od_onnx_check_bytes(const od_context* context, const void* bytes, size_t size,
                              const char* platform, opdock::onnx::NodeCallback visit, void* user) {
  return opdock::guarded([&] {
    opdock::onnx::check_model(context, {static_cast<const char*>(bytes), size}, {}, platform, visit,
                              user);
  });
}
