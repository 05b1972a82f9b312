// The support queries. Each is the function of the same name in the C interface.
#pragma once

#include <functional>

#include "core/dispatch/dispatcher.hpp"
#include "opdock/c/support.h"

namespace opdock::core {

template <class Item>
using Visitor = std::function<void(const Item&)>;

void visit_platforms(Runtime& runtime, bool open, const Visitor<od_platform_info>& visit);
void visit_support(Runtime& runtime, const od_support_query& query,
                   const Visitor<od_support>& visit);
void check_graph(Runtime& runtime, const od_graph& graph, std::string_view platform,
                 const Visitor<od_node_support>& visit);
void explain_declared(Runtime& runtime, std::string_view platform, const Schema& called,
                      Values args, const Reporter& visit);
void describe_op(Runtime& runtime, const Schema& called, const Visitor<od_op_details>& visit);
void visit_counterparts(const Catalog& catalog, std::string_view name,
                        const Visitor<od_counterpart>& visit);

/// Copies of some strings for the C interface, which live as long as `arena`.
template <std::ranges::sized_range Strings>
od_strings c_strings(const Strings& strings, ValueArena& arena) {
  const std::span<const char*> items = arena.make<const char*>(std::ranges::size(strings));
  std::ranges::transform(strings, items.begin(),
                         [&](std::string_view string) { return arena.string(string).as.string; });
  return {items.data(), items.size()};
}

constexpr od_dtypes bit_of(DType dtype) { return od_dtypes{1} << dtype; }

}  // namespace opdock::core
