#include <algorithm>
#include <bit>

#include "registry/base_functions.hpp"
#include "registry/formula.hpp"
#include "registry/promotion.hpp"

namespace opdock {
namespace {

/// By bits, so that -0 differs from +0 and a NaN equals itself.
bool same_value(const od_value& left, const od_value& right) {
  const auto imaginary = [](const od_value& value) {
    return value.tag == OD_TAG_COMPLEX ? std::bit_cast<int64_t>(value.as.parts[1]) : 0;
  };
  if (left.tag != right.tag || left.count != right.count) {
    return false;
  }
  return is_none(left) ||
         (left.as.integer == right.as.integer && imaginary(left) == imaginary(right));
}

bool is_well_typed(const od_instruction& instruction, std::span<const od_instruction> earlier) {
  const auto dtype_of_operand = [&](int index) {
    return earlier[instruction.operands[index]].dtype;
  };
  const BaseFunction& function = kBaseFunctions[instruction.function];
  const DType first = dtype_of_operand(0);
  const bool alike = function.operands == 1 || dtype_of_operand(1) == first;
  const bool computes = alike && first != bool_ && !is_half(first);
  switch (function.typing) {
    case BaseFunction::Typing::arithmetic:
      return computes && instruction.dtype == first;
    case BaseFunction::Typing::magnitude:
      return computes && instruction.dtype == real_dtype(first);
    case BaseFunction::Typing::pairing:
      return computes && is_complex(instruction.dtype) && real_dtype(instruction.dtype) == first;
    case BaseFunction::Typing::comparison:
      return computes && instruction.dtype == bool_;
    case BaseFunction::Typing::logical:
      return alike && first == bool_ && instruction.dtype == bool_;
    case BaseFunction::Typing::special:
      break;
  }
  return instruction.function == OD_FN_CAST ||
         (first == bool_ && dtype_of_operand(1) == instruction.dtype &&
          dtype_of_operand(2) == instruction.dtype);
}

bool is_well_formed(const od_instruction& instruction, std::span<const od_instruction> earlier,
                    Values inputs) {
  if (instruction.function < 0 || instruction.function >= std::ssize(kBaseFunctions) ||
      !DTypeSet::computable().contains(instruction.dtype)) {
    return false;
  }
  if (instruction.function == OD_FN_CONSTANT) {
    return is_scalar(instruction.constant);
  }
  if (instruction.function == OD_FN_INPUT) {
    const int number = instruction.operands[0];
    return number >= 0 && number < std::ssize(inputs) &&
           (!is_tensor(inputs[number]) || inputs[number].as.tensor->dtype == instruction.dtype);
  }
  const auto operands =
      std::span(instruction.operands).first(kBaseFunctions[instruction.function].operands);
  return std::ranges::all_of(
             operands,
             [&](int position) { return position >= 0 && position < std::ssize(earlier); }) &&
         is_well_typed(instruction, earlier);
}

}  // namespace

int FormulaWriter::operand(const od_value& value, DType dtype) {
  if (is_scalar(value) && !is_variable_scalar(value)) {
    return add({OD_FN_CONSTANT, dtype, {-1, -1, -1}, value});
  }
  auto& inputs = formula_.inputs;
  const auto number = std::ranges::find_if(
                          inputs, [&](const od_value& input) { return same_value(input, value); }) -
                      inputs.begin();
  // A scalar that is wanted in a second dtype is a second input: each input has one dtype.
  const auto clashes = [&](const od_instruction& each) {
    return each.function == OD_FN_INPUT && each.operands[0] == number && each.dtype != dtype;
  };
  if (number < std::ssize(inputs) && std::ranges::none_of(formula_.code, clashes)) {
    return apply(OD_FN_INPUT, dtype, static_cast<int>(number));
  }
  inputs.push_back(value);
  return apply(OD_FN_INPUT, dtype, static_cast<int>(inputs.size() - 1));
}

int FormulaWriter::cast(int position, DType dtype) {
  return dtype_at(position) == dtype ? position : apply(OD_FN_CAST, dtype, position);
}

int FormulaWriter::apply(od_function function, DType dtype, int first, int second, int third) {
  return add({function, dtype, {first, second, third}, kNone});
}

int FormulaWriter::append(std::span<const od_instruction> code,
                          const std::function<int(int, DType)>& input) {
  std::vector<int> moved;
  for (od_instruction instruction : code) {
    if (instruction.function == OD_FN_INPUT) {
      moved.push_back(input(instruction.operands[0], instruction.dtype));
      continue;
    }
    for (int32_t& position :
         std::span(instruction.operands).first(kBaseFunctions[instruction.function].operands)) {
      position = moved[position];
    }
    moved.push_back(add(instruction));
  }
  return moved.back();
}

Formula FormulaWriter::finish(int result) && {
  formula_.code.resize(result + 1);
  return std::move(formula_);
}

int FormulaWriter::add(const od_instruction& instruction) {
  auto& code = formula_.code;
  const auto position =
      std::ranges::find_if(code,
                           [&](const od_instruction& each) {
                             return each.function == instruction.function &&
                                    each.dtype == instruction.dtype &&
                                    std::ranges::equal(each.operands, instruction.operands) &&
                                    same_value(each.constant, instruction.constant);
                           }) -
      code.begin();
  if (position == std::ssize(code)) {
    code.push_back(instruction);
  }
  return static_cast<int>(position);
}

void check_formula(std::span<const od_instruction> code, Values inputs) {
  require(
      !code.empty() && code.size() <= OD_MAX_INSTRUCTIONS && inputs.size() <= OD_MAX_FORMULA_INPUTS,
      "a formula has 1 to ", OD_MAX_INSTRUCTIONS, " instructions and at most ",
      OD_MAX_FORMULA_INPUTS, " inputs");
  for (size_t position = 0; position < code.size(); ++position) {
    require(is_well_formed(code[position], code.first(position), inputs), "instruction ", position,
            " of the formula is malformed");
  }
}

}  // namespace opdock
