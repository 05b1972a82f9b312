#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace opdock::onnx {

/// Bytes of a model. With an owner, they stay valid for as long as anyone holds it.
struct Bytes {
  std::string_view view;
  std::shared_ptr<const void> owner{};
};

/// The whole of a regular file, read-only.
Bytes map_file(const std::filesystem::path& path);

}  // namespace opdock::onnx
