#include "registry/description.hpp"

#include <algorithm>
#include <charconv>

namespace opdock {
namespace {

std::string shortest_digits(double number) {
  std::array<char, 32> digits{};
  // Python too prints a small number without an exponent, down to this.
  const auto format = std::abs(number) >= 1e-4 && std::abs(number) < 1e16
                          ? std::chars_format::fixed
                          : std::chars_format::scientific;
  const std::string result(digits.data(),
                           std::to_chars(digits.begin(), digits.end(), number, format).ptr);
  if (number == 0) {
    return "0.0";
  }
  return result.find_first_not_of("-0123456789") == std::string::npos ? result + ".0" : result;
}

std::string literal(const Parameter& parameter, const od_value& value) {
  std::string items;
  switch (value.tag) {
    case OD_TAG_NONE:
      return "None";
    case OD_TAG_BOOL:
      return value.as.integer != 0 ? "True" : "False";
    case OD_TAG_FLOAT:
      return shortest_digits(value.as.real);
    case OD_TAG_DTYPE:
      return "'" + describe(value) + "'";
    case OD_TAG_ENUM:
      return "'" + parameter.choices[value.as.integer] + "'";
    case OD_TAG_LIST:
      for (const od_value& item : items_of(value)) {
        items += (items.empty() ? "" : ", ") + literal(parameter, item);
      }
      return "(" + items + (value.count == 1 ? ",)" : ")");
    default:
      return describe(value);
  }
}

std::string stub_default(const Parameter& parameter) {
  const od_value& value = *parameter.default_value;
  if (value.tag != OD_TAG_DTYPE) {
    return python_default(parameter);
  }
  return plain_of<DType>(value) == bool_ ? "opdock.bool_" : "opdock." + describe(value);
}

}  // namespace

std::span<const Parameter> public_parameters(const Schema& op) {
  return {op.args.begin(), std::ranges::find_if(op.args, &Parameter::internal)};
}

std::vector<std::string> paragraphs(const Schema& op) {
  std::vector<std::string> result{op.summary};
  if (const Document* description = op.source.find("description")) {
    result.push_back(
        description->string().substr(0, description->scalar.find_last_not_of('\n') + 1));
  }
  if (!op.on_values.empty()) {
    result.push_back("Computes `" + op.on_values + "(x.values)`.");
  }
  for (const FormulaChoice& formula : op.formulas) {
    if (formula.source.starts_with(op.name + std::string("(")) ||
        formula.source.starts_with("fail(")) {
      continue;
    }
    const std::string when = formula.when.is_always() ? "" : " when " + formula.when.source();
    result.push_back("Computes `" + formula.source + "`" + when + ".");
  }
  return result;
}

std::string python_default(const Parameter& parameter) {
  return literal(parameter, *parameter.default_value);
}

std::string python_signature(const Schema& op, std::string (*annotate)(const Parameter&)) {
  std::string list;
  bool is_starred = false;
  for (const Parameter& parameter : public_parameters(op)) {
    list += list.empty() ? "" : ", ";
    list += parameter.keyword_only && !is_starred ? "*, " : "";
    list += (parameter.variadic ? "*" : "") + parameter.name;
    is_starred = is_starred || parameter.keyword_only || parameter.variadic;
    list += annotate != nullptr ? ": " + annotate(parameter) : "";
    if (parameter.default_value) {
      list +=
          annotate != nullptr ? " = " + stub_default(parameter) : "=" + python_default(parameter);
    }
  }
  return op.name + ("(" + list + ")");
}

}  // namespace opdock
