#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "opdock/context.hpp"

namespace opdock::onnx {

/// A node of a model, or an input or a weight that is refused.
struct Part {
  std::string name;
  std::string type;
  std::string refusal{};  // Empty if it is recorded.
};

/// Records a model. `path` is empty if the bytes are from no file.
///
/// With `parts`, what is not supported is listed there and is no error, and each recorded node is
/// named by its position in that list.
void import_model(Context scope, std::string_view bytes, const std::filesystem::path& path,
                  std::vector<Part>* parts = nullptr);

}  // namespace opdock::onnx
