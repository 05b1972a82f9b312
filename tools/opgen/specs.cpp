#include "tools/opgen/specs.hpp"

#include <algorithm>
#include <fstream>
#include <map>

#include "registry/base_functions.hpp"

namespace opdock::opgen {
namespace {

std::string_view name_of(const std::unique_ptr<const Schema>& op) { return op->name; }

const Schema* find(const Specs& specs, std::string_view name) {
  const auto found = std::ranges::lower_bound(specs, name, {}, name_of);
  return found != specs.end() && name_of(*found) == name ? found->get() : nullptr;
}

void check_formula(const Specs& specs, const Schema& op, const Expression& expression) {
  if (expression.kind == Expression::Kind::name && !op.find_parameter(expression.word) &&
      !is_valid(find_dtype(expression.word))) {
    op.source.at("formula").reject("there is no parameter \"", expression.word, "\"");
  }
  if (expression.kind == Expression::Kind::call && !find_base_function(expression.word) &&
      std::ranges::count(kFormulaHelpers, expression.word) == 0) {
    const Schema* called = find(specs, expression.word);
    if (called == nullptr || called->kind != OD_KIND_FORMULA) {
      op.source.at("formula").reject("\"", expression.word,
                                     "\" is neither a base function nor a formula op");
    }
  }
  for (const Expression& operand : expression.operands) {
    check_formula(specs, op, operand);
  }
}

/// Each name on our side of a mapping must be a parameter.
void check_counterpart(const Schema& op, const Document& counterpart) {
  counterpart.allow_keys({"name", "args", "lacks", "extra", "defaults", "order", "differs"});
  counterpart.at("name").string();
  const auto check_name = [&](const Document& node, const std::string& name) {
    if (!op.find_parameter(name)) {
      node.reject(op.name, " has no parameter \"", name, "\"");
    }
  };
  for (const Document& node : counterpart.items_at("extra")) {
    check_name(node, node.string());
  }
  for (const char* key : {"args", "defaults"}) {
    if (const Document* mapping = counterpart.find(key)) {
      std::ranges::for_each(mapping->children,
                            [&](const Document& node) { check_name(node, node.key); });
    }
  }
}

void check(const Specs& specs, const Schema& op) {
  if (const Document* elsewhere = op.source.find("elsewhere")) {
    elsewhere->allow_keys({"torch", "tensorflow", "onnx"});
    std::ranges::for_each(elsewhere->children,
                          [&](const Document& each) { check_counterpart(op, each); });
  }
  if (find(specs, op.name) != &op) {
    op.source.reject(op.name, " is declared twice");
  }
  if (!std::ranges::is_sorted(op.args, {}, &Parameter::internal) ||
      !std::ranges::is_sorted(op.args, {}, &Parameter::since)) {
    op.source.at("args").reject("parameters are only appended, and internal ones come last");
  }
  if (op.kind == OD_KIND_ALIAS) {
    check_alias(op, find_spec(specs, op.source.at("alias_of")));
  } else if (op.source.items_at("examples").empty()) {
    op.source.reject(op.name, " needs an example");
  }
  if (!op.on_values.empty()) {
    find_spec(specs, op.source.at("on_values"));
  }
  if (op.updates) {
    const Schema& from = find_spec(specs, op.source.at("updates").at("from"));
    if (!std::ranges::equal(op.args, from.args, {}, &Parameter::name, &Parameter::name) ||
        from.results.size() != op.updates->parameters.size()) {
      from.source.reject(from.name, " needs the parameters of ", op.name,
                         ", and a result for each argument that it updates");
    }
  }
  for (const FormulaChoice& formula : op.formulas) {
    check_formula(specs, op, formula.expression);
  }
}

void check_enums(const Specs& specs) {
  std::map<std::string, std::vector<std::string>> enums;
  for (const auto& op : specs) {
    for (const Parameter& parameter : op->args) {
      if (parameter.type == OD_PARAM_ENUM &&
          (parameter.enum_name.empty() ||
           enums.try_emplace(parameter.enum_name, parameter.choices).first->second !=
               parameter.choices)) {
        op->source.at("args").reject("the enum of ", parameter.name,
                                     " needs a name that no other list of choices has");
      }
    }
  }
}

}  // namespace

Specs read_specs(const std::filesystem::path& folder) {
  Specs specs;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".yaml") {
      continue;
    }
    const std::string yaml = text(std::ifstream(entry.path()).rdbuf());
    const Document file = Document::from_yaml(yaml, entry.path().string());
    const std::string family =
        entry.path().lexically_relative(folder).replace_extension().generic_string();
    for (const Document& spec : file.items()) {
      specs.push_back(std::make_unique<const Schema>(spec, family, 0));
    }
  }
  std::ranges::sort(specs, {}, name_of);
  for (const auto& op : specs) {
    check(specs, *op);
  }
  check_enums(specs);
  return specs;
}

const Schema& find_spec(const Specs& specs, const Document& name) {
  const Schema* op = find(specs, name.string());
  if (op == nullptr) {
    name.reject("there is no op \"", name.scalar, "\"");
  }
  return *op;
}

}  // namespace opdock::opgen
