#include "core/api/table.hpp"
#include "core/dispatch/arguments.hpp"
#include "core/support/queries.hpp"

namespace opdock::core {
namespace {

template <class Item>
using Callback = void (*)(void*, const Item*);

template <class Item>
Visitor<Item> visitor_for(Callback<Item> visit, void* user) {
  return [&visit = given(visit), user](const Item& item) { visit(user, &item); };
}

void list_platforms(const od_context* context, int32_t open, Callback<od_platform_info> visit,
                    void* user) {
  visit_platforms(Runtime::of(given(context)), open != 0, visitor_for(visit, user));
}

void list_support(const od_context* context, const od_support_query* asked,
                  Callback<od_support> visit, void* user) {
  const od_support_query query = read_sized(asked);
  for (size_t index = 0; index < query.op_count; ++index) {
    op_of(context, (&given(query.ops))[index]);
  }
  for (size_t index = 0; index < query.platforms.count; ++index) {
    given_text((&given(query.platforms.items))[index]);
  }
  visit_support(Runtime::of(given(context)), query, visitor_for(visit, user));
}

void give_details(const od_context* context, const od_op* op, Callback<od_op_details> visit,
                  void* user) {
  describe_op(Runtime::of(given(context)), op_of(context, op), visitor_for(visit, user));
}

void list_counterparts(const od_context* context, const char* name, Callback<od_counterpart> visit,
                       void* user) {
  visit_counterparts(Runtime::of(given(context)).table().catalog(), given_text(name),
                     visitor_for(visit, user));
}

void list_nodes(const od_context* context, const od_graph* graph, const char* platform,
                Callback<od_node_support> visit, void* user) {
  check_graph(Runtime::of(given(context)), given(graph), given_text(platform),
              visitor_for(visit, user));
}

void list_candidates(const od_context* context, const char* platform, const od_op* op,
                     const od_value* args, size_t arg_count, Callback<od_candidate> visit,
                     void* user) {
  const Schema& schema = op_of(context, op);
  naming_errors(schema.name, [&] {
    explain_declared(Runtime::of(*context), given_text(platform), schema, {args, arg_count},
                     visitor_for(visit, user));
  });
}

}  // namespace

void add_support_functions(od_api& table) {
  table.visit_platforms = kEntry<list_platforms>;
  table.visit_support = kEntry<list_support>;
  table.describe_op = kEntry<give_details>;
  table.visit_counterparts = kEntry<list_counterparts>;
  table.check_graph = kEntry<list_nodes>;
  table.explain_declared = kEntry<list_candidates>;
}

}  // namespace opdock::core
