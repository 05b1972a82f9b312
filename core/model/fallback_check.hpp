#pragma once

#include "core/graph/graph.hpp"

namespace opdock::core {

/// Throws if a node of a model would fall back to the CPU whatever its sizes are. One that only
/// some sizes send there is refused when it is planned for those.
void refuse_certain_fallback(const Target& target, const Graph& model,
                             std::span<const od_port> inputs);

}  // namespace opdock::core
