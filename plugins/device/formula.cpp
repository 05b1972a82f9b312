#include "plugins/device/formula.hpp"

#include <cmath>

#include "plugins/device/spelling.hpp"

namespace opdock::device {
namespace {

/// From OD_FN_ADD on. Each dtype's file defines those that it has, as in `add_f32`.
constexpr auto kFunctionNames = std::to_array<std::string_view>(
    {"add",     "sub",     "mul",        "div",         "truncate_div", "floor_divide", "pow",
     "maximum", "minimum", "neg",        "abs",         "floor",        "ceil",         "sqrt",
     "exp",     "log",     "tanh",       "sigmoid",     "erf",          "erfc",         "equal",
     "ne",      "less",    "less_equal", "logical_and", "logical_or",   "logical_not"});

bool may_fail(const od_instruction& instruction) {
  return is_integer(instruction.dtype) && instruction.function >= OD_FN_TRUNCATE_DIV &&
         instruction.function <= OD_FN_POW;
}

/// Only the constants that a compiler can make use of are written out. The rest are sent, so that a
/// composite that is called with ever new numbers is compiled once.
std::string constant(Program& program, const od_instruction& instruction, const std::string& name) {
  const double value = real_of(instruction.constant);
  if (instruction.constant.tag != OD_TAG_COMPLEX && !std::signbit(value) &&
      (value == 0 || value == 1 || value == 2)) {
    return cast_expression(text(static_cast<int>(value)), int8, instruction.dtype);
  }
  program.scalar(name, instruction.constant, instruction.dtype);
  return "call->" + name;
}

std::string application(std::span<const od_instruction> code, const od_instruction& instruction) {
  const auto operand = [&](int side) { return text("value", instruction.operands[side]); };
  const DType first = code[instruction.operands[0]].dtype;
  if (instruction.function == OD_FN_CAST) {
    return cast_expression(operand(0), first, instruction.dtype);
  }
  if (instruction.function == OD_FN_WHERE) {
    return text(operand(0), " ? ", operand(1), " : ", operand(2));
  }
  return text(kFunctionNames.at(instruction.function - OD_FN_ADD), "_", type_name(first), "(",
              operand(0), instruction.operands[1] >= 0 ? ", " + operand(1) : "",
              may_fail(instruction) ? ", call->fault)" : ")");
}

}  // namespace

Formula Formula::after(const od_value* first, std::span<const od_instruction> code,
                       std::span<const od_value> rest) {
  Formula formula{code, {first}};
  std::ranges::transform(rest, std::back_inserter(formula.inputs), [](auto& it) { return &it; });
  return formula;
}

Axes Formula::axes(const Dims& sizes) const {
  Axes axes{sizes};
  for (const od_value* input : inputs) {
    if (input != nullptr && is_tensor(*input)) {
      axes.strides.push_back(tensor_of(*input).strides_for(sizes));
    }
  }
  return axes;
}

void Formula::write(Program& program, DType first) const {
  const od_instruction identity{OD_FN_INPUT, first, {0, -1, -1}, kNone};
  const std::span steps = code.empty() ? std::span(&identity, 1) : code;
  std::vector<std::string> elements(inputs.size(), "inputs.computed");
  std::string each;
  std::string fields;
  for (size_t number = 0, tensors = 0; number < inputs.size(); ++number) {
    if (const TensorView tensor =
            inputs[number] != nullptr ? tensor_of(*inputs[number]) : nullptr) {
      const DType dtype = code.empty() ? first : tensor.dtype();
      program.tensor(text("input", tensors), tensor, dtype);
      each += text("DO(", tensors, ", ", type_name(dtype), ") ");
      fields += text("  ", type_name(dtype), " element", tensors, ";\n");
      elements[number] = text("inputs.element", tensors++);
    }
  }

  std::string body;
  for (size_t position = 0; position < steps.size(); ++position) {
    const od_instruction& step = steps[position];
    const std::string name = text("value", position);
    std::string value;
    if (step.function != OD_FN_INPUT) {
      value = step.function == OD_FN_CONSTANT ? constant(program, step, name)
                                              : application(steps, step);
    } else if (const od_value* input = inputs[step.operands[0]];
               input != nullptr && is_scalar(*input)) {
      program.scalar(name, *input, step.dtype);
      value = "call->" + name;
    } else {
      value = elements[step.operands[0]];
    }
    body += text("  const ", program.use(step.dtype), " ", name, " = ", value, ";\n");
  }
  if (std::ranges::any_of(steps, may_fail)) {
    program.fault();
  }
  program.define("EACH_INPUT(DO)", each);
  program.add_function(text("typedef struct {\n  ", program.use(first), " computed;\n", fields,
                            "} Inputs;\nDEVICE ", type_name(steps.back().dtype),
                            " formula(const Call* call, Inputs inputs) {\n", body, "  return value",
                            steps.size() - 1, ";\n}\n"));
}

}  // namespace opdock::device
