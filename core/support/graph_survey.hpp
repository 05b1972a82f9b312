// How each node of a recorded graph would run, before its inputs are there.
#pragma once

#include "core/support/assessment.hpp"

namespace opdock::core {

struct NodeSurvey {
  Assessment assessment{};
  DType dtype = OD_NO_DTYPE;
  std::string remark{};
  bool is_traced = false;  // If not, the op's example stood in for the node.
  bool is_folded = false;
  int kernel_count = 0;  // The calls that it comes down to, beside views.
};

/// One for each node. No argument counts for more than `most`.
std::vector<NodeSurvey> survey_graph(const Assessor& assessor, std::span<const Node> nodes,
                                     std::span<const od_port> inputs, Detail most);

}  // namespace opdock::core
