// ONNX models as graphs. See onnx.h.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#include "opdock/graph.hpp"
#include "opdock/onnx.h"
#include "opdock/query.hpp"

namespace opdock::onnx {

inline Graph load(const std::filesystem::path& path, Context context = Context::current()) {
  Graph graph(context);
  opdock::check(od_onnx_import_file(graph.root().get(), path.c_str()));
  return graph;
}

inline Graph parse(std::span<const std::byte> bytes, Context context = Context::current()) {
  Graph graph(context);
  opdock::check(od_onnx_import_bytes(graph.root().get(), bytes.data(), bytes.size()));
  return graph;
}

/// How each node of a model would run on a platform.
inline std::vector<query::NodeSupport> check(const std::filesystem::path& path,
                                             const std::string& platform) {
  return query::collect<query::NodeSupport, od_node_support>(
      od_onnx_check_file, Context::current().get(), path.c_str(), platform.c_str());
}

inline std::vector<query::NodeSupport> check(std::span<const std::byte> bytes,
                                             const std::string& platform) {
  return query::collect<query::NodeSupport, od_node_support>(
      od_onnx_check_bytes, Context::current().get(), bytes.data(), bytes.size(), platform.c_str());
}

}  // namespace opdock::onnx
