// The queries that may open plugins.
#pragma once

#include <functional>

#include "core/dispatch/dispatcher.hpp"

namespace opdock::core {

// Each of these is the function of the same name in the C interface.

void visit_plugins(Runtime& runtime, bool open,
                   const std::function<void(const od_plugin_info&)>& visit);
void explain(const od_context& context, const Schema& called, Values args, const Reporter& visit);

}  // namespace opdock::core
