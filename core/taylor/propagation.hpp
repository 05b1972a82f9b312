// Running a recorded graph on jets.
#pragma once

#include "core/graph/recording.hpp"
#include "core/taylor/series.hpp"

namespace opdock::core::taylor {

/// The jets of a graph's outputs. Those of its inputs have one length. The calls go to `context`,
/// where they run or are recorded.
std::vector<Jet> propagate(const od_context& context, const Recording& function,
                           std::vector<Jet> inputs);

}  // namespace opdock::core::taylor
