#pragma once

#include <string_view>

namespace opdock::device {

/// A file of kernel source that the build has embedded.
struct SourceFile {
  std::string_view name;
  std::string_view text;
};

}  // namespace opdock::device
