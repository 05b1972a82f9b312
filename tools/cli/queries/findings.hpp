// What `opdock check` judges: the nodes of a model, or the ops of a list.
#pragma once

#include "tools/cli/queries/survey.hpp"

namespace opdock::cli {

struct Finding {
  std::string name;
  std::string type;
  std::string remark;
  Route route;
};

std::vector<Finding> find_support(const CheckOptions& options, const Column& column);

}  // namespace opdock::cli
