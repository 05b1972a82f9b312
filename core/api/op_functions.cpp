#include "core/api/queries.hpp"
#include "core/api/table.hpp"
#include "core/dispatch/arguments.hpp"
#include "core/dispatch/call.hpp"
#include "core/dispatch/results.hpp"
#include "core/support/tracer.hpp"

namespace opdock::core {
namespace {

void find_op(const od_context* context, const char* name, const od_op** op) {
  given(op) = context == nullptr ? &builtin(given_text(name))
                                 : &Runtime::of(*context).table().catalog().get(given_text(name));
}

void op_at(const od_context* context, size_t index, const od_op** op) {
  given(op) = &Runtime::of(given(context)).table().catalog().at(index);
}

void call_op(const od_context* context, const od_op* op, const od_value* args, size_t arg_count,
             od_value* results) {
  call(given(context), Schema::of(given(op)), {args, arg_count}, &given(results));
}

void infer_op(const od_context* context, const od_op* op, const od_value* args, size_t arg_count,
              od_value* results) {
  const Schema& schema = op_of(context, op);
  Graph scratch;
  const Values inferred = naming_errors(schema.name, [&] {
    return infer_call(Runtime::of(*context), schema, {args, arg_count}, scratch);
  });
  const auto placeholder = [&](od_tensor* tensor) {
    return scratch.keep(new_placeholder(Device::of(*context), type_of(tensor)));
  };
  Results owned(schema);
  export_values(scratch.arena.replace_tensors(inferred, placeholder), owned.data());
  std::fill_n(&given(results), schema.result_count, kNone);
  owned.move_to_empty(results);
}

void list_plugins(const od_context* context, int32_t open,
                  void (*visit)(void*, const od_plugin_info*), void* user) {
  visit_plugins(Runtime::of(given(context)), open != 0,
                [&](const od_plugin_info& plugin) { given(visit)(user, &plugin); });
}

void explain_call(const od_context* context, const od_op* op, const od_value* args,
                  size_t arg_count, void (*visit)(void*, const od_candidate*), void* user) {
  const Schema& schema = op_of(context, op);
  naming_errors(schema.name, [&] {
    explain(*context, schema, {args, arg_count},
            [&](const od_candidate& candidate) { given(visit)(user, &candidate); });
  });
}

void op_example(const od_context* context, const od_op* op, DType dtype, od_value* args) {
  require(dtype == OD_NO_DTYPE || is_valid(dtype), "there is no dtype number ",
          static_cast<int>(dtype));
  const Schema& schema = op_of(context, op);
  Graph scratch;
  given(args) = kNone;
  export_values(std::array{to_value(example_call(Device::of(*context), schema, dtype, scratch))},
                args);
}

}  // namespace

const Schema& op_of(const od_context* context, const od_op* op) {
  const Schema& schema = Schema::of(given(op));
  if (!Runtime::of(given(context)).table().catalog().owns(schema)) {
    fail(OD_NOT_FOUND, schema.name, ": the op belongs to another runtime's plugin");
  }
  return schema;
}

void add_op_functions(od_api& table) {
  table.find_op = kEntry<find_op>;
  table.op_count = [](const od_context* context) {
    return Runtime::of(*context).table().catalog().size();
  };
  table.op_at = kEntry<op_at>;
  table.call = kEntry<call_op>;
  table.infer = kEntry<infer_op>;
  table.visit_plugins = kEntry<list_plugins>;
  table.explain = kEntry<explain_call>;
  table.op_example = kEntry<op_example>;
}

}  // namespace opdock::core
