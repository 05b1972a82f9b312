#include "tools/conformance/case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "registry/base_functions.hpp"

namespace opdock::conformance {
namespace {

constexpr auto kFillNames =
    std::to_array({"", " positive", " large", " with special values", " with NaNs",
                   " of edge values", " of edge values but zero", " with ties", " of tenths",
                   " dominant", " from ", " rising from "});
constexpr auto kArrangementNames =
    std::to_array({"", " misaligned", " transposed", " channels-last", " reversed", " padded",
                   " spaced", " repeated"});

template <class List, class Pointer>
void collect_operands(List& args, std::vector<Pointer>& found) {
  for (auto& arg : args) {
    if (auto* operand = arg.template as<Operand>()) {
      found.push_back(operand);
    } else if (auto* items = arg.template as<Argument::List>()) {
      collect_operands(*items, found);
    }
  }
}

std::span<od_value> bind_list(const Argument::List& args, const Tensor*& next, ValueArena& arena) {
  const std::span<od_value> values = arena.make(args.size());
  for (size_t index = 0; index < args.size(); ++index) {
    if (args[index].as<Operand>() != nullptr) {
      values[index] = to_value(*next++);
    } else if (const auto* items = args[index].as<Argument::List>()) {
      values[index] = to_value(bind_list(*items, next, arena));
    } else if (const auto* code = args[index].as<Code>()) {
      values[index] = arena.formula(*code);
    } else {
      values[index] = *args[index].as<od_value>();
    }
  }
  return values;
}

std::string spell(const Code& code, int position) {
  const od_instruction& instruction = code[position];
  if (instruction.function == OD_FN_INPUT) {
    return text("x", instruction.operands[0]);
  }
  if (instruction.function == OD_FN_CONSTANT) {
    return fmt::to_string(real_of(instruction.constant));
  }
  const BaseFunction& function = kBaseFunctions[instruction.function];
  std::vector<std::string> operands;
  for (const int operand : std::span(instruction.operands).first(function.operands)) {
    operands.push_back(spell(code, operand));
  }
  return fmt::format(
      "{}({})", instruction.function == OD_FN_CAST ? name_of(instruction.dtype) : function.name,
      fmt::join(operands, ", "));
}

std::string spell(const Operand& operand) {
  return text(operand.is_constant ? "constant " : "", operand.dtype, operand.sizes,
              kArrangementNames.at(static_cast<size_t>(operand.arrangement)),
              kFillNames.at(static_cast<size_t>(operand.fill)),
              operand.fill >= Fill::range ? text(operand.low, " to ", operand.high) : "");
}

std::string spell(const od_value& value) {
  switch (value.tag) {
    case OD_TAG_DTYPE:
      return text(plain_of<DType>(value));
    case OD_TAG_STRING:
      return text('"', string_of(value), '"');
    case OD_TAG_BOOL:
      return value.as.integer != 0 ? "true" : "false";
    case OD_TAG_INT:
    case OD_TAG_ENUM:
      return text(value.as.integer);
    case OD_TAG_FLOAT:
      return fmt::to_string(value.as.real);
    default:
      return describe(value);
  }
}

std::string spell(const Argument& argument) {
  if (const auto* items = argument.as<Argument::List>()) {
    std::vector<std::string> parts;
    for (const Argument& item : *items) {
      parts.push_back(spell(item));
    }
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  if (const auto* code = argument.as<Code>()) {
    return spell(*code, static_cast<int>(code->size()) - 1);
  }
  const auto* operand = argument.as<Operand>();
  return operand != nullptr ? spell(*operand) : spell(*argument.as<od_value>());
}

}  // namespace

Argument& Case::operator[](std::string_view parameter) {
  return args[op->find_parameter(parameter).value()];
}

Case Case::with(std::string_view parameter, Argument argument) const {
  Case copy = *this;
  copy[parameter] = std::move(argument);
  return copy;
}

Case Case::filled(Fill fill) const {
  Case copy = *this;
  const std::vector<Operand*> all = copy.operands();
  for (Operand* operand : all) {
    const bool is_alike = operand->dtype == all[0]->dtype || is_floating(operand->dtype);
    operand->fill = is_alike && operand->fill < Fill::range ? fill : operand->fill;
  }
  return copy;
}

std::vector<Operand*> Case::operands() {
  std::vector<Operand*> found;
  collect_operands(args, found);
  return found;
}

std::vector<const Operand*> Case::operands() const {
  std::vector<const Operand*> found;
  collect_operands(args, found);
  return found;
}

int64_t Case::element_count() const {
  int64_t count = 0;
  for (const Operand* operand : operands()) {
    count += product(operand->sizes);
  }
  return count;
}

bool Case::has_constants() const { return std::ranges::any_of(operands(), &Operand::is_constant); }

std::span<od_value> Case::bind(std::span<const Tensor> tensors, ValueArena& arena) const {
  const Tensor* next = tensors.data();
  return bind_list(args, next, arena);
}

std::vector<Tensor> Case::placeholders(Context context) const {
  std::vector<Tensor> tensors;
  for (const Operand* operand : operands()) {
    tensors.push_back(Tensor::placeholder(operand->sizes, operand->dtype, context));
  }
  return tensors;
}

std::string Case::describe() const {
  std::vector<std::string> parts;
  for (size_t index = 0; index < args.size(); ++index) {
    const auto* plain = args[index].as<od_value>();
    if (plain == nullptr || plain->tag != OD_TAG_DEFAULT) {
      parts.push_back(text(op->args[index].name, "=", spell(args[index])));
    }
  }
  return fmt::format("{}({}){}{}{}", op->name, fmt::join(parts, ", "), in_place ? " in place" : "",
                     output == Arrangement::dense ? "" : " into a tensor that is",
                     kArrangementNames.at(static_cast<size_t>(output)));
}

Argument argument_of(const od_value& value, const std::function<Operand(TensorView)>& operand) {
  if (value.tag == OD_TAG_LIST) {
    Argument::List items;
    for (const od_value& item : items_of(value)) {
      items.push_back(argument_of(item, operand));
    }
    return items;
  }
  if (value.tag == OD_TAG_FORMULA) {
    return Code(instructions_of(value).begin(), instructions_of(value).end());
  }
  return is_tensor(value) ? Argument(operand(tensor_of(value))) : Argument(value);
}

}  // namespace opdock::conformance
