// What runs where, and why.
#pragma once

#include <functional>

#include "core/dispatch/dispatcher.hpp"

namespace opdock::core {

// Each of these is the function of the same name in the C interface.

void visit_plugins(Runtime& runtime, bool open,
                   const std::function<void(const od_plugin_info&)>& visit);
void visit_support(Runtime& runtime, const Schema& called, std::string_view platform,
                   const std::function<void(const od_support&)>& visit);
void explain(const od_context& context, const Schema& called, Values args, const Reporter& visit);

/// The arguments of the spec's first example, with placeholders on `device` that `graph` keeps.
Values example_call(const Device& device, const Schema& called, DType dtype, Graph& graph);

/// The addresses of some strings, for a struct of the C interface.
inline std::vector<const char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<const char*> addresses(strings.size());
  std::ranges::transform(strings, addresses.begin(),
                         [](const std::string& string) { return string.c_str(); });
  return addresses;
}

}  // namespace opdock::core
