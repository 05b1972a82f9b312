#include "core/dispatch/definitions.hpp"

#include "core/dispatch/arguments.hpp"

namespace opdock::core {
namespace {

bool is_of_type(const od_value& value, ResultType type) {
  switch (type) {
    case ResultType::tensor:
      return is_tensor(value);
    case ResultType::optional_tensor:
      return is_tensor(value) || is_none(value);
    case ResultType::one_or_many:
      return is_tensor(value) || value.tag == OD_TAG_LIST;
    case ResultType::number:
      return is_scalar(value);
    case ResultType::integer:
      return value.tag == OD_TAG_INT;
    case ResultType::boolean:
      return value.tag == OD_TAG_BOOL;
    default:
      return value.tag == OD_TAG_LIST;
  }
}

void run(const od_composite& function, const od_context& context, const Schema& op, Values args,
         Results& results) {
  check(function.define(&context, function.user, args.data(), args.size(), results.data()));
  for (size_t index = 0; index < op.results.size(); ++index) {
    if (!is_of_type(results.values()[index], op.results[index].type)) {
      fail(OD_FAILED, "its plugin gave ", describe(results.values()[index]), " as \"",
           op.results[index].name, "\"");
    }
  }
  for_each_tensor(results.values(), require_handle);
}

}  // namespace

void run_definition(const od_context& context, const Schema& op, Values args, Results& results) {
  Runtime& runtime = Runtime::of(context);
  std::string reasons;
  for (const Candidate& candidate : runtime.table().definitions(op)) {
    Plugin& plugin = runtime.plugin(candidate);
    if (const od_composite* composite = plugin.open() ? plugin.composite(op.name) : nullptr) {
      run(*composite, context, op, args, results);
      return;
    }
    reasons += text("; ", candidate.manifest->name, ": ",
                    plugin.problem().empty() ? "it registered no definition" : plugin.problem());
  }
  fail(OD_UNSUPPORTED, "no plugin here defines the composite ", op.name, reasons);
}

void run_plugin_rule(Runtime& runtime, const Schema& op, Values args, Results& results) {
  for_each_tensor(args, [](TensorView tensor) {
    if (tensor.count() == kUnknown || tensor.sizes().contains(kUnknown)) {
      fail(OD_NOT_KNOWN, "a size is not known until the graph runs");
    }
  });
  for (Plugin& plugin : runtime.plugins()) {
    const bool declares = plugin.file().manifest && plugin.file().manifest->name == op.family;
    if (const od_rule* rule = declares && plugin.open() ? plugin.rule(op.name) : nullptr) {
      run(*rule, runtime.cpu().context(), op, args, results);
      return;
    }
  }
  fail(OD_UNSUPPORTED, "there is no shape rule \"", op.rule, "\": plugin ", op.family,
       " registered none, or did not load");
}

}  // namespace opdock::core
