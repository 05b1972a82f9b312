// The C++ op functions, the enums they take, and the typed views that kernels and composites use.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "tools/opgen/specs.hpp"

namespace opdock::opgen {
namespace {

/// How a parameter's type is spelled in C++. `{}` stands for an enum's name.
struct Spelling {
  std::string_view caller;
  std::string_view composite;
  std::string_view reader;  // The function that reads its canonical value.
  bool has_none;            // Whether the caller's type can be none without std::optional.
};

// In the order of od_parameter_type.
constexpr std::array<Spelling, OD_PARAM_COO_LIST + 1> kSpellings{{
    {"Tensor", "Tensor", "tensor_of", true},
    {"Operands", "std::vector<Tensor>", "tensors_of", true},
    {"Operand", "Operand", "", true},
    {"Operands", "Operands", "items_of", true},
    {"Scalar", "Scalar", "", true},
    {"bool", "bool", "plain_of<bool>", false},
    {"double", "double", "plain_of<double>", false},
    {"Int", "int64_t", "plain_of<int64_t>", true},
    {"Int", "int64_t", "plain_of<int64_t>", true},
    {"Ints", "std::vector<int64_t>", "integers_of", true},
    {"Ints", "Dims", "integers_of", true},
    {"Shape", "Shape", "integers_of", false},
    {"DType", "DType", "plain_of<DType>", false},
    {"{}", "{}", "plain_of<{}>", false},
    {"std::string_view", "std::string_view", "string_of", false},
    {"Argument", "Argument", "instructions_of", true},
    {"Function", "Argument", "", true},
    {"Any", "Any", "", true},
    {"COOTensor", "COOTensor", "SparseView", false},
    {"CSRTensor", "CSRTensor", "SparseView", false},
    {"COOTensors", "std::vector<COOTensor>", "items_of", false},
}};
constexpr Spelling kOneOrMany{"OneOrMany", "TensorOrList", "", true};
constexpr Spelling kPrintables{"Printables", "Operands", "items_of", false};

// For a caller and for a composite, in the order of ResultType.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kResultTypes{{
    {"Tensor", "Tensor"},
    {"std::vector<Tensor>", "std::vector<Tensor>"},
    {"int64_t", "Scalar"},
    {"bool", "Scalar"},
    {"ShapeValue", "ShapeValue"},
    {"Value", "Scalar"},
    {"std::vector<Tensor>", "TensorOrList"},
    {"COOTensor", "COOTensor"},
    {"CSRTensor", "CSRTensor"},
    {"Tensor", "Tensor"},
}};

const Spelling& spelling_of(const Parameter& parameter) {
  if (parameter.or_text) {
    return kPrintables;
  }
  return parameter.or_one ? kOneOrMany : kSpellings[parameter.type];
}

/// Some of the catalog's parameters are in capitals, which C++ keeps for types.
std::string cpp_name(const Parameter& parameter) { return lower_case(parameter.name); }

std::string spell(std::string_view pattern, const Parameter& parameter) {
  return fmt::format(fmt::runtime(pattern), parameter.enum_name);
}

std::string declare(const std::string& type, const Parameter& parameter) {
  const bool is_small = (parameter.type >= OD_PARAM_BOOL && parameter.type <= OD_PARAM_FLOAT) ||
                        type == "int64_t" || type == "std::optional<int64_t>" ||
                        (parameter.type >= OD_PARAM_DTYPE && parameter.type <= OD_PARAM_STRING);
  return fmt::format(fmt::runtime(is_small ? "{} {}" : "const {}& {}"), type, cpp_name(parameter));
}

std::string enumerator(std::string choice) {
  std::ranges::replace(choice, '-', '_');
  return choice;
}

std::string literal(const Parameter& parameter, const od_value& value) {
  std::vector<std::string> items;
  switch (value.tag) {
    case OD_TAG_NONE:
      return "{}";
    case OD_TAG_FLOAT:
      return fmt::format("{:#}", value.as.real);
    case OD_TAG_DTYPE:
      return plain_of<DType>(value) == bool_ ? "bool_" : describe(value);
    case OD_TAG_ENUM:
      return fmt::format("{}::{}", parameter.enum_name,
                         enumerator(parameter.choices[value.as.integer]));
    case OD_TAG_LIST:
      std::ranges::transform(items_of(value), std::back_inserter(items),
                             [&](const od_value& item) { return literal(parameter, item); });
      return items.empty() && parameter.takes_integers()
                 ? "Dims()"
                 : fmt::format("{{{}}}", fmt::join(items, ", "));
    default:
      return describe(value);
  }
}

std::string caller_parameter(const Parameter& parameter) {
  const Spelling& spelling = spelling_of(parameter);
  const std::string type = spell(spelling.caller, parameter);
  const std::string declaration =
      declare(parameter.takes_none() && !spelling.has_none ? "std::optional<" + type + ">" : type,
              parameter);
  return parameter.default_value
             ? declaration + " = " + literal(parameter, *parameter.default_value)
             : declaration;
}

/// Whether the canonical value can be none, and the type that reads it cannot.
bool needs_optional(const Parameter& parameter) {
  return parameter.takes_none() && parameter.type >= OD_PARAM_BOOL &&
         parameter.type <= OD_PARAM_STRING && parameter.type != OD_PARAM_AXES;
}

std::string composite_parameter(const Parameter& parameter) {
  const std::string type = spell(spelling_of(parameter).composite, parameter);
  return declare(needs_optional(parameter) ? "std::optional<" + type + ">" : type, parameter);
}

std::string accessor(const Parameter& parameter, size_t position) {
  std::string reader = spell(spelling_of(parameter).reader, parameter);
  if (needs_optional(parameter) && reader.starts_with("plain")) {
    reader.replace(0, reader.find('_'), "optional");
  }
  return fmt::format("  auto {}() const {{ return {}(values_[{}]); }}\n", cpp_name(parameter),
                     reader, position);
}

template <class Range, class Convert>
std::string joined(const Range& range, Convert convert) {
  return fmt::format("{}", fmt::join(range | std::views::transform(convert), ", "));
}

enum class Side : uint8_t { caller, composite };

std::string result_types(const Schema& op, Side side) {
  return joined(op.results, [&](const Result& result) {
    const auto& [caller, composite] = kResultTypes[static_cast<size_t>(result.type)];
    return side == Side::caller ? caller : composite;
  });
}

std::string return_type(const Schema& op, Side side) {
  const std::string types = result_types(op, side);
  return op.results.size() == 1 ? types : "std::tuple<" + types + ">";
}

std::string comment(const Schema& op) {
  std::string lines;
  for (const std::string& paragraph : paragraphs(op)) {
    for (const auto line : std::views::split(paragraph, '\n')) {
      lines += fmt::format("/// {}\n", std::string_view(line.begin(), line.end()));
    }
  }
  return lines;
}

std::string class_name(std::string_view op) {
  std::string name;
  for (const auto word : std::views::split(op, '_')) {
    if (!word.empty()) {
      name += std::toupper(word.front(), std::locale::classic());
      name.append(word.begin() + 1, word.end());
    }
  }
  return name;
}

std::string within(std::string_view space, const std::string& body) {
  return fmt::format("namespace {0} {{\n\n{1}}}  // namespace {0}\n", space, body);
}

std::string header(const std::vector<std::string_view>& includes, const std::string& body) {
  return fmt::format("// Generated by opgen from op-yaml/.\n#pragma once\n\n#include \"{}\"\n\n{}",
                     fmt::join(includes, "\"\n#include \""), within("opdock", body));
}

/// The enums that some ops take. Each is guarded, since several headers may define it.
template <class Ops>
std::string enums(Ops&& ops) {
  std::map<std::string, std::string> definitions;
  for (const auto& op : ops) {
    for (const Parameter& parameter : op->args) {
      if (parameter.type == OD_PARAM_ENUM) {
        definitions[parameter.enum_name] = fmt::format(
            "#ifndef OPDOCK_ENUM_{0}\n#define OPDOCK_ENUM_{0}\n"
            "enum class {0} : uint8_t {{ {1} }};\n#endif\n\n",
            parameter.enum_name,
            fmt::join(parameter.choices | std::views::transform(enumerator), ", "));
      }
    }
  }
  return fmt::format("{}", fmt::join(std::views::values(definitions), ""));
}

std::string args_class(const Schema& op) {
  std::string accessors;
  for (size_t position = 0; position < op.args.size(); ++position) {
    accessors += accessor(op.args[position], position);
  }
  return fmt::format(
      "/// The canonical arguments of {0}.\nclass {1} {{\n  const od_value* values_;\n\n public:\n"
      "  explicit {1}(std::span<const od_value> values) : values_(values.data()) {{}}\n{2}}};\n\n",
      op.name, class_name(op.name), accessors);
}

}  // namespace

std::string args_header(const Specs& specs, std::string_view family) {
  auto ops = specs | std::views::filter([&](const auto& op) {
               return op->family == family && op->kind != OD_KIND_ALIAS;
             });
  std::string classes;
  for (const auto& op : ops) {
    classes += args_class(*op);
  }
  return header({"opdock/sparse_view.hpp"}, enums(ops) + within("args", classes));
}

std::string ops_header(const Specs& specs) {
  std::string body;
  for (const auto& op : specs) {
    const auto parameters = public_parameters(*op);
    body += fmt::format(
        "{}inline {} {}({}) {{\n  static const od_op* const kOp = detail::builtin_op(\"{}\");\n"
        "  return detail::invoke<{}>(kOp{}{});\n}}\n\n",
        comment(*op), return_type(*op, Side::caller), op->name,
        joined(parameters, caller_parameter), op->name, result_types(*op, Side::caller),
        parameters.empty() ? "" : ", ", joined(parameters, cpp_name));
  }
  return header(
      {"opdock/call.hpp", "opdock/graph.hpp", "opdock/printables.hpp", "opdock/sparse.hpp"},
      enums(specs) + within("ops", body));
}

std::string composites_header(const Specs& specs) {
  std::string declarations;
  std::string definitions;
  for (const auto& op : specs) {
    if (!op->on_values.empty()) {
      definitions += fmt::format(
          "  kernels.define(\"{0}\", +[](const {1}& x) {{ return "
          "x.with_values(ops::{2}(x.values())); }});\n",
          op->name, return_type(*op, Side::composite), op->on_values);
    } else if (op->kind == OD_KIND_COMPOSITE) {
      declarations += fmt::format("{} {}({});\n", return_type(*op, Side::composite), op->name,
                                  joined(op->args, composite_parameter));
      definitions += fmt::format("  kernels.define(\"{0}\", {0});\n", op->name);
    }
  }
  declarations += fmt::format(
      "\ntemplate <class Kernels>\nvoid define_all(Kernels& kernels) {{\n{}}}\n\n", definitions);
  return header({"opdock/operators.hpp", "opdock/plugin/composite.hpp"},
                within("composites", declarations));
}

}  // namespace opdock::opgen
