#include "core/model/fallback_check.hpp"

#include "core/model/stage_plans.hpp"
#include "core/support/graph_survey.hpp"

namespace opdock::core {

void refuse_certain_fallback(const Target& target, const Graph& model,
                             std::span<const od_port> inputs) {
  const std::vector<NodeSurvey> surveys =
      survey_graph(Assessor(target), model.nodes, inputs, Detail::dtype);
  for (size_t index = 0; index < surveys.size(); ++index) {
    if (surveys[index].is_traced && !surveys[index].assessment.gaps.empty()) {
      const Assessment::Gap& gap = surveys[index].assessment.gaps.front();
      naming_node(model.nodes[index],
                  [&] { gap.refusals.forbid_fallback(target.platform, gap.op->name, gap.dtype); });
    }
  }
}

}  // namespace opdock::core
