// What MindSpore's documentation says of its own platforms. None of it is run, or is opdock's.
#pragma once

#include "tools/cli/queries/survey.hpp"

namespace opdock::cli {

/// `platform` is "ascend", "gpu" or "cpu", or empty for all three.
std::vector<Column> documented_columns(const std::string& platform);

/// Its word is "documented", "none", or "unstated" where the documentation is silent.
Route documented_route(const od_op* op, const Column& column);

}  // namespace opdock::cli
