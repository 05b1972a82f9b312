// The module `opdock.ops`, and its type stub.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tools/opgen/specs.hpp"

namespace opdock::opgen {
namespace {

// In the order of od_parameter_type.
constexpr std::array<std::string_view, OD_PARAM_COO_LIST + 1> kAnnotations{
    "Tensor",
    "Sequence[Tensor]",
    "Tensor | complex",
    "Sequence[Tensor | complex]",
    "complex",
    "bool",
    "float",
    "int | Tensor",
    "int | Tensor",
    "int | Tensor | Sequence[int | Tensor]",
    "int | Tensor | Sequence[int | Tensor]",
    "int | Tensor | Sequence[int | Tensor]",
    "DType",
    "",
    "str",
    "object",
    "Callable[..., Any] | str",
    "Any",
    "COOTensor",
    "CSRTensor",
    "Sequence[COOTensor]"};

// In the order of ResultType.
constexpr std::array<std::string_view, 10> kResultAnnotations{
    "Tensor", "tuple[Tensor, ...]", "int",       "bool",  "tuple[Any, ...]", "Any",
    "Any",    "COOTensor",          "CSRTensor", "Tensor"};

std::string annotation(const Parameter& parameter) {
  if (parameter.or_text) {
    return "object";
  }
  const std::string type = parameter.type == OD_PARAM_ENUM
                               ? fmt::format("Literal['{}']", fmt::join(parameter.choices, "', '"))
                               : std::string(kAnnotations[parameter.type]);
  return fmt::format("{}{}{}", type, parameter.or_one || parameter.variadic ? " | Tensor" : "",
                     parameter.takes_none() ? " | None" : "");
}

std::string result_annotation(const Schema& op) {
  if (op.rule == "no_result") {
    return "None";
  }
  if (std::ranges::count(op.results, ResultType::optional_tensor, &Result::type) > 0) {
    return "Any";
  }
  const auto types = op.results | std::views::transform([](const Result& result) {
                       return kResultAnnotations[static_cast<size_t>(result.type)];
                     });
  return op.results.size() == 1 ? std::string(types.front())
                                : fmt::format("tuple[{}]", fmt::join(types, ", "));
}

std::string literal(const Parameter& parameter, const od_value& value) {
  std::vector<std::string> items;
  switch (value.tag) {
    case OD_TAG_NONE:
      return "None";
    case OD_TAG_BOOL:
      return value.as.integer != 0 ? "True" : "False";
    case OD_TAG_FLOAT:
      return real_of(value) == static_cast<int>(real_of(value)) ? describe(value)
                                                                : fmt::format("{}", value.as.real);
    case OD_TAG_DTYPE:
      return plain_of<DType>(value) == bool_ ? "opdock.bool_" : "opdock." + describe(value);
    case OD_TAG_ENUM:
      return fmt::format("'{}'", parameter.choices[value.as.integer]);
    case OD_TAG_LIST:
      std::ranges::transform(items_of(value), std::back_inserter(items),
                             [&](const od_value& item) { return literal(parameter, item); });
      return fmt::format("({}{})", fmt::join(items, ", "), items.size() == 1 ? "," : "");
    default:
      return describe(value);
  }
}

std::string signature(const Schema& op, bool annotated) {
  std::vector<std::string> parts;
  for (const Parameter& parameter : public_parameters(op)) {
    const auto is_starred = [](const std::string& part) { return part.starts_with('*'); };
    if (parameter.keyword_only && std::ranges::none_of(parts, is_starred)) {
      parts.emplace_back("*");
    }
    std::string part = annotated ? parameter.name + ": " + annotation(parameter) : parameter.name;
    if (parameter.default_value) {
      const od_value& value = *parameter.default_value;
      // A built-in's signature can hold only plain values, so there a dtype goes by its name.
      const bool by_name = !annotated && value.tag == OD_TAG_DTYPE;
      part += (annotated ? " = " : "=") +
              (by_name ? "'" + describe(value) + "'" : literal(parameter, value));
    }
    parts.push_back((parameter.variadic ? "*" : "") + part);
  }
  return fmt::format("{}({})", op.name, fmt::join(parts, ", "));
}

std::string docstring(const Schema& op) {
  std::string arguments;
  for (const Parameter& parameter : public_parameters(op)) {
    arguments += fmt::format("\n    {} ({}){}{}", parameter.name, annotation(parameter),
                             parameter.doc.empty() ? "" : ": ", parameter.doc);
  }
  std::vector<std::string> sections = paragraphs(op);
  sections.push_back("Args:" + arguments);
  if (op.results.size() > 1) {
    sections.push_back(fmt::format(
        "Returns:\n    ({})", fmt::join(op.results | std::views::transform(&Result::name), ", ")));
  }
  return fmt::format("{}\n", fmt::join(sections, "\n\n"));
}

auto catalog(const Specs& specs) {
  return specs | std::views::filter([](const auto& op) { return op->in_catalog != 0; });
}

std::string exports(const Specs& specs) {
  std::string names;
  for (const auto& op : catalog(specs)) {
    names += fmt::format("    \"{}\",\n", op->name);
  }
  return fmt::format("__all__ = [\n{}]\n", names);
}

}  // namespace

std::string python_module(const Specs& specs) {
  std::string module = fmt::format(
      "# Generated by opgen from op-yaml/.\n\"\"\"The catalog of ops.\"\"\"\n\nfrom opdock._core "
      "import bind_op as _bind\n\n{}",
      exports(specs));
  for (const auto& op : catalog(specs)) {
    // CPython reads a built-in function's signature from the text before "--".
    module += fmt::format("\n{0} = _bind(\"{0}\", r\"\"\"{1}\n--\n\n{2}\"\"\")\n", op->name,
                          signature(*op, false), docstring(*op));
  }
  return module;
}

std::string python_stub(const Specs& specs) {
  std::string stub = fmt::format(
      "# Generated by opgen from op-yaml/.\nfrom collections.abc import Callable, Sequence\nfrom "
      "typing "
      "import Any, Literal\n\n"
      "import opdock\nfrom opdock import COOTensor, CSRTensor, DType, Tensor\n\n{}",
      exports(specs));
  for (const auto& op : catalog(specs)) {
    stub += fmt::format("\ndef {} -> {}:\n    r\"\"\"{}\"\"\"\n", signature(*op, true),
                        result_annotation(*op), docstring(*op));
  }
  return stub;
}

}  // namespace opdock::opgen
