// ONNX models as graphs. See onnx.h.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#include "opdock/graph.hpp"
#include "opdock/onnx.h"

namespace opdock::onnx {

inline Graph load(const std::filesystem::path& path, Context context = Context::current()) {
  Graph graph(context);
  check(od_onnx_import_file(graph.root().get(), path.c_str()));
  return graph;
}

inline Graph parse(std::span<const std::byte> bytes, Context context = Context::current()) {
  Graph graph(context);
  check(od_onnx_import_bytes(graph.root().get(), bytes.data(), bytes.size()));
  return graph;
}

}  // namespace opdock::onnx
