#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace opdock::onnx {

struct MappedFile {
  std::string_view view;
  std::shared_ptr<const void> mapping{};
};

/// The whole of a regular file, read-only.
MappedFile map_file(const std::filesystem::path& path);

}  // namespace opdock::onnx
